package dev.sweepyard.cli;

import com.google.common.collect.ImmutableMap;
import com.google.common.io.Closer;
import dev.sweepyard.config.Environment;
import dev.sweepyard.config.Home;
import dev.sweepyard.config.Role;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.embedded.Bundle;
import dev.sweepyard.embedded.EmbeddedServices;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "worker",
        description = "Add a worker, to this machine's server or to the configured PostgreSQL and Kafka.")
final class WorkerCommand implements Callable<Integer> {
    private static final int MAX_SLOTS = 64;
    private static final String HANDOVER = "The next free worker goes on from there.";

    @Option(
            names = "--gpus",
            split = ",",
            paramLabel = "GPU",
            description = "The cards to use, by index or UUID. Default: the first.")
    List<String> gpus = new ArrayList<>();

    @Option(
            names = "--slots",
            paramLabel = "N",
            defaultValue = "1",
            description = "Runs at once on each card, which divide its memory. Default: 1.")
    int slots;

    @Option(names = Children.FLAG, hidden = true)
    boolean supervised;

    @Override
    public Integer call() throws IOException {
        Bundle.requireWorkers();
        if (slots < 1 || slots > MAX_SLOTS) {
            throw new BadInputException("--slots must be from 1 to " + MAX_SLOTS + ", not " + slots + ".");
        }
        if (gpus.isEmpty() && slots == 1) {
            return work(supervised);
        }
        // Each slot is a process of its own. This one only restarts them and answers probes.
        Home home = Home.fromEnvironment();
        try (Closer closer = Closer.create()) {
            closer.register(Service.delayExit());
            WorkerSupervisor supervisor = new WorkerSupervisor();
            closer.register(supervisor::close);
            return Service.run(home, Set.of(), connections(home), () -> {
                Service.sayWhenStopping(HANDOVER);
                Map<String, String> share = Map.of("SWEEPYARD_SLOTS", String.valueOf(slots));
                if (gpus.isEmpty()) {
                    supervisor.start(slots, share);
                }
                gpus.forEach(gpu -> supervisor.start(
                        slots,
                        ImmutableMap.<String, String>builder()
                                .putAll(share)
                                .put("CUDA_DEVICE_ORDER", "PCI_BUS_ID")
                                .put("CUDA_VISIBLE_DEVICES", gpu)
                                .buildOrThrow()));
                return true;
            });
        }
    }

    static int work(boolean supervised) throws IOException {
        if (supervised) {
            Children.exitWithParent();
        }
        Home home = Home.fromEnvironment();
        return Service.run(home, Set.of(Role.WORKER), connections(home), () -> {
            if (!supervised) {
                Service.sayWhenStopping(HANDOVER);
            }
            return true;
        });
    }

    private static Map<String, String> connections(Home home) throws IOException {
        if (Environment.configures(EmbeddedServices.DATABASE) && Environment.configures(EmbeddedServices.KAFKA)) {
            return Map.of();
        }
        return LocalServer.find(home)
                .orElseThrow(
                        () -> new IOException(
                                "No server is running in " + home.path()
                                        + ". Start one with `sweepyard serve`, or set QUARKUS_DATASOURCE_JDBC_URL and KAFKA_BOOTSTRAP_SERVERS."))
                .connections();
    }
}
