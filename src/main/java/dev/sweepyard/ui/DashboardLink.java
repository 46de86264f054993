package dev.sweepyard.ui;

import dev.sweepyard.api.Pass;
import java.net.URI;
import java.time.Instant;

/** The line that commands print to lead to the dashboard. Making it takes no server and no framework. */
public final class DashboardLink {
    private DashboardLink() {}

    /** The page is a path, such as {@code /} or {@code /sweeps/3}. */
    public static String line(URI server, String token, String page) {
        return "Dashboard (the link signs in for %d minutes): %s/sign-in?pass=%s%s"
                .formatted(
                        Pass.LINK.life().toMinutes(),
                        server,
                        Pass.LINK.issue(token, Instant.now()),
                        page.equals("/") ? "" : "&next=" + page);
    }
}
