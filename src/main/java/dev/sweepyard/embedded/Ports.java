package dev.sweepyard.embedded;

import dev.sweepyard.config.Home;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** Loopback ports that stay the same from one start to the next, so that workers and SQL clients can reconnect. */
public final class Ports {
    public static final String LOOPBACK = "127.0.0.1";

    private Ports() {}

    /** The port last used for this purpose, or the preferred one at first. If that is taken, any free one. */
    public static int choose(Home home, String purpose, int preferred) throws IOException {
        String file = purpose + ".port";
        int port;
        try {
            port = probe(home.read(file).map(Integer::parseInt).orElse(preferred));
        } catch (BindException taken) {
            port = probe(0);
        }
        home.write(file, String.valueOf(port));
        return port;
    }

    private static int probe(int port) throws IOException {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
