package dev.sweepyard.cli;

import com.google.common.collect.Sets;
import com.google.common.io.Closer;
import com.google.common.net.HostAndPort;
import dev.sweepyard.config.Environment;
import dev.sweepyard.config.Home;
import dev.sweepyard.config.Role;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.embedded.Bundle;
import dev.sweepyard.embedded.EmbeddedServices;
import dev.sweepyard.embedded.Ports;
import dev.sweepyard.ui.DashboardLink;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        description = "Run the service: on embedded PostgreSQL and Kafka, or on those that are configured.")
final class ServeCommand implements Callable<Integer> {
    /** The exit code that tells the command which started this server that another has the home. */
    static final int HOME_IN_USE = 75;

    private static final int DEFAULT_PORT = 7733;

    @Option(
            names = "--roles",
            split = ",",
            paramLabel = "ROLE",
            defaultValue = "coordinator,reducer,worker",
            description = "Default: ${DEFAULT-VALUE}.")
    Set<Role> roles;

    @Mixin
    WorkerCount workers;

    @Option(
            names = "--host",
            defaultValue = "${env:SWEEPYARD_HOST:-127.0.0.1}",
            description = "Where the REST API listens. Default: ${DEFAULT-VALUE}.")
    String host;

    @Option(
            names = "--port",
            defaultValue = "${env:SWEEPYARD_PORT}",
            description = "Default: 7733, or a free one if that is taken.")
    @Nullable
    Integer port;

    @Option(names = Children.FLAG, hidden = true)
    boolean supervised;

    @Override
    public Integer call() throws IOException {
        if (roles.contains(Role.WORKER)) {
            Bundle.requireWorkers();
        }
        if (roles.equals(Set.of(Role.WORKER))) {
            return WorkerCommand.work(supervised);
        }
        if (port != null && roles.contains(Role.COORDINATOR)) {
            checkPort(port);
        }
        int workerCount = roles.contains(Role.WORKER) ? workers.value() : 0;
        Home home = Home.fromEnvironment();
        try (Closer closer = Closer.create()) {
            closer.register(Service.delayExit());
            if (supervised) {
                Children.exitWithParent();
            }
            EmbeddedServices services = new EmbeddedServices();
            closer.register(services::close);
            services.start(home);
            WorkerSupervisor supervisor = new WorkerSupervisor();
            closer.register(supervisor::close);

            Map<String, String> properties = new HashMap<>(services.properties());
            URI url = roles.contains(Role.COORDINATOR) ? configureApi(home, properties) : null;
            return Service.run(home, Sets.difference(roles, Set.of(Role.WORKER)), properties, () -> {
                if (url != null || !services.properties().isEmpty()) {
                    closer.register(new LocalServer(url, services.properties()).announce(home));
                }
                supervisor.start(workerCount, Map.of());
                if (!supervised) {
                    Service.sayWhenStopping("Unfinished sweeps go on at the next `sweepyard serve`.");
                }
                Terminal.note(
                        url == null
                                ? "Sweepyard is running."
                                : "Sweepyard is running at " + url + " with its data in " + home.path() + ".");
                if (url != null && !supervised) {
                    ConfigProvider.getConfig()
                            .getOptionalValue("sweepyard.token", String.class)
                            .filter(token -> !token.isBlank())
                            .ifPresent(token -> Terminal.note(DashboardLink.line(url, token, "/")));
                }
                return true;
            });
        } catch (EmbeddedServices.HomeInUseException e) {
            if (supervised) {
                return HOME_IN_USE;
            }
            throw e;
        }
    }

    @SuppressWarnings("AddressSelection") // the HTTP server binds the first address too
    private void checkPort(int wanted) {
        try {
            new ServerSocket(wanted, 1, InetAddress.getByName(host)).close();
        } catch (IOException | IllegalArgumentException e) {
            throw new BadInputException(
                    "The API cannot listen on " + host + ", port " + wanted + ": " + e.getMessage()
                            + ". Change --host or --port.",
                    e);
        }
    }

    /** Returns the address at which this machine reaches the API. */
    private URI configureApi(Home home, Map<String, String> properties) throws IOException {
        InetAddress address = InetAddress.getByName(host);
        int chosen = port != null ? port : Ports.choose(home, "http", DEFAULT_PORT);
        properties.put("quarkus.http.host", host);
        properties.put("quarkus.http.port", String.valueOf(chosen));
        if (!Environment.configures("sweepyard.token")) {
            properties.put("sweepyard.token", home.secret(ApiClient.TOKEN_FILE));
        }
        // On loopback and with the home's own token, the submitter is this machine's user, who can read its folders
        // anyway.
        if (address.isLoopbackAddress()
                && !Environment.configures("sweepyard.token")
                && !Environment.configures("sweepyard.model-root")) {
            properties.put("sweepyard.model-root", "/");
        }
        return URI.create(
                "http://" + HostAndPort.fromParts(address.isAnyLocalAddress() ? Ports.LOOPBACK : host, chosen));
    }
}
