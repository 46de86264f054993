package dev.sweepyard.cli;

import dev.sweepyard.config.Environment;
import dev.sweepyard.config.Home;
import dev.sweepyard.config.Role;
import dev.sweepyard.embedded.EmbeddedServices;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "worker",
        description = "Add a worker, to this machine's server or to the configured PostgreSQL and Kafka.")
final class WorkerCommand implements Callable<Integer> {
    @Option(names = Children.FLAG, hidden = true)
    boolean supervised;

    @Override
    public Integer call() throws IOException {
        return work(supervised);
    }

    static int work(boolean supervised) throws IOException {
        if (supervised) {
            Children.exitWithParent();
        }
        Home home = Home.fromEnvironment();
        Map<String, String> connections = new HashMap<>();
        if (!Environment.configures(EmbeddedServices.DATABASE) || !Environment.configures(EmbeddedServices.KAFKA)) {
            connections.putAll(LocalServer.find(home)
                    .orElseThrow(
                            () -> new IOException(
                                    "No server is running in " + home.path()
                                            + ". Start one with `sweepyard serve`, or set QUARKUS_DATASOURCE_JDBC_URL and KAFKA_BOOTSTRAP_SERVERS."))
                    .connections());
        }
        return Service.run(home, Set.of(Role.WORKER), connections, () -> true);
    }
}
