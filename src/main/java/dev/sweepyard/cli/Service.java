package dev.sweepyard.cli;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sweepyard.config.Environment;
import dev.sweepyard.config.Home;
import dev.sweepyard.config.Role;
import dev.sweepyard.messaging.Topics;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** Runs Quarkus in some roles until the process is told to end. */
public final class Service implements QuarkusApplication {
    /** Where a process without the API answers probes. */
    static final String MONITOR_PORT = "SWEEPYARD_MONITOR_PORT";

    private static Callable<?> whenReady = () -> true;

    /** Returns the exit code. */
    static int run(Home home, Set<Role> roles, Map<String, String> properties, Callable<?> ready) throws IOException {
        // Made here so that they are private even in a home that the user made.
        home.folder("uploads");
        home.folder("artifacts");
        boolean worker = roles.contains(Role.WORKER);
        Map<String, String> all = new HashMap<>(properties);
        all.put("sweepyard.home", home.path().toString());
        all.put("sweepyard.roles", roles.stream().map(Role::name).collect(Collectors.joining(",")));
        all.put("sweepyard.partition", String.valueOf(new Random().nextInt(Topics.JOB_PARTITIONS)));
        Optional<String> monitorPort = Environment.get(MONITOR_PORT).filter(port -> !roles.contains(Role.COORDINATOR));
        monitorPort.ifPresent(port -> all.putAll(Map.of(
                "quarkus.http.port",
                port,
                "quarkus.http.host",
                Environment.get("SWEEPYARD_HOST").orElse("127.0.0.1"))));
        all.put(
                "quarkus.http.host-enabled",
                String.valueOf(roles.contains(Role.COORDINATOR) || monitorPort.isPresent()));
        all.put("mp.messaging.incoming.jobs.enabled", String.valueOf(worker));
        all.put("mp.messaging.incoming.events.enabled", String.valueOf(!worker && !roles.isEmpty()));
        all.forEach(System::setProperty);

        whenReady = ready;
        AtomicInteger exit = new AtomicInteger();
        Quarkus.run(Service.class, (code, failure) -> {
            exit.set(code);
            if (failure != null) {
                Terminal.note("error: Sweepyard could not start: "
                        + Throwables.getRootCause(failure).getMessage());
            }
        });
        return exit.get();
    }

    /** Holds the end of the process back until the result is closed. Separate shutdown hooks would race Quarkus's. */
    static Closeable delayExit() {
        CountDownLatch done = new CountDownLatch(1);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (!Uninterruptibles.awaitUninterruptibly(done, Children.STOP_WAIT.plusSeconds(30))) {
                Terminal.note("The servers did not stop in time. The next start recovers them.");
            }
        }));
        return done::countDown;
    }

    /** Saving a run can take a while, in which a silent process would seem to hang. */
    static void sayWhenStopping(String howToCarryOn) {
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> Terminal.farewell("Saving any run under way and stopping. " + howToCarryOn)));
    }

    @Override
    public int run(String... arguments) throws Exception {
        whenReady.call();
        Quarkus.waitForExit();
        return 0;
    }
}
