package dev.sweepyard.embedded;

import dev.sweepyard.config.Home;
import dev.sweepyard.data.Folders;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A real PostgreSQL in SWEEPYARD_HOME: on loopback only, behind a generated password, and with its durable defaults. */
public final class EmbeddedPostgres implements EmbeddedServer {
    private static final String USER = "sweepyard";
    private static final String PASSWORD_FILE = "postgres.password";
    private static final int NOBODY = 65_534;
    private static final boolean ROOT = System.getProperty("user.name").equals("root");
    // PostgreSQL refuses to run as root. It becomes nobody, and keeps only the right to reach files in root's home.
    private static final List<String> AS_NOBODY = List.of(
            "setpriv",
            "--reuid=" + NOBODY,
            "--regid=" + NOBODY,
            "--clear-groups",
            "--securebits=+no_setuid_fixup",
            "--inh-caps=+dac_override",
            "--ambient-caps=+dac_override");

    private final Home home;
    private final Path programs;
    private final Path data;
    private final String password;
    private final int port;

    /** The caller holds the home's lock. */
    public EmbeddedPostgres(Home home) throws IOException {
        this.home = home;
        this.programs = PostgresBinaries.install(home);
        this.data = home.path().resolve("postgres");
        this.password = home.secret(PASSWORD_FILE);
        if (Files.notExists(data)) {
            initialize();
        }
        stopOrphan();
        this.port = Ports.choose(home, "postgres", 0);
        run(
                "pg_ctl",
                "start",
                "--wait",
                "--timeout=600",
                "-D",
                data.toString(),
                "-o",
                "-c port=" + port + " -c listen_addresses=" + Ports.LOOPBACK
                        + " -c unix_socket_directories= -c max_connections=200 -c jit=off");
    }

    @Override
    public Map<String, String> properties() {
        return Map.of(
                "quarkus.datasource.jdbc.url", "jdbc:postgresql://" + Ports.LOOPBACK + ":" + port + "/postgres",
                "quarkus.datasource.username", USER,
                "quarkus.datasource.password", password);
    }

    @Override
    public void close() throws IOException {
        run("pg_ctl", "stop", "--wait", "--mode=fast", "-D", data.toString());
    }

    /** In a folder of another name, so that an interrupted first start leaves no half-made database. */
    private void initialize() throws IOException {
        if (System.getProperty("user.name").equals("?")) {
            throw new IOException(
                    "PostgreSQL cannot be set up by a user id that has no entry in /etc/passwd. Add one, or set QUARKUS_DATASOURCE_JDBC_URL.");
        }
        Folders.deleteIfPresent(home.path().resolve("postgres.partial"));
        Path partial = home.folder("postgres.partial");
        if (ROOT) {
            Files.setAttribute(partial, "unix:uid", NOBODY);
        }
        // The built-in locale makes Hangul count as letters in regular expressions, whatever the system has.
        run(
                "initdb",
                "-D",
                partial.toString(),
                "--username=" + USER,
                "--auth=scram-sha-256",
                "--pwfile=" + home.path().resolve(PASSWORD_FILE),
                "--encoding=UTF8",
                "--locale=C",
                "--locale-provider=builtin",
                "--builtin-locale=C.UTF-8");
        Files.move(partial, data, StandardCopyOption.ATOMIC_MOVE);
    }

    /** A server outlives a Sweepyard that was killed. After a reboot, its process id may be any other program's. */
    private void stopOrphan() throws IOException {
        boolean running = home.read("postgres/postmaster.pid")
                .flatMap(content -> content.lines().findFirst())
                .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)))
                .flatMap(process -> process.info().commandLine())
                .filter(command -> command.contains("postgres") && command.contains(data.toString()))
                .isPresent();
        if (running) {
            close();
        }
    }

    private void run(String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(ROOT ? AS_NOBODY : List.of());
        command.add(programs.resolve(program).toString());
        command.addAll(List.of(arguments));
        File log = home.folder("logs").resolve("postgres.log").toFile();
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(home.path().toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log));
        builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
        if (builder.start().onExit().join().exitValue() != 0) {
            throw new IOException("PostgreSQL's " + program + " " + arguments[0] + " failed. See " + log + ".");
        }
    }
}
