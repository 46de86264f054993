package dev.sweepyard.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import dev.sweepyard.store.Errands;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;

/** Sees a prediction or an export through on the server. */
final class RemoteJob {
    private static final Duration POLL = Duration.ofMillis(250);

    private RemoteJob() {}

    /** Takes the server's answer to the job's submission. The job is dropped however this ends, on Ctrl-C too. */
    static Errands.Status collect(ApiClient api, String started, ApiClient.Download reader) throws IOException {
        Errands.Status job = Json.read(started, Errands.Status.class);
        String path = "jobs/" + job.id();
        AtomicBoolean dropped = new AtomicBoolean();
        Runnable drop = () -> {
            if (!dropped.getAndSet(true)) {
                drop(api, path);
            }
        };
        Runtime.getRuntime().addShutdownHook(new Thread(drop));
        try (RowProgress progress = new RowProgress()) {
            for (; !job.ended(); job = api.get(path, Errands.Status.class)) {
                String work = job.kind() == Errands.Kind.EXPORT ? "exporting" : "predicting";
                progress.show(job.state().equals("queued") ? "waiting for a worker" : work, job.rowsDone(), job.rows());
                Uninterruptibles.sleepUninterruptibly(POLL);
            }
            if (job.error() != null) {
                throw new IOException(job.error());
            }
            api.download(path + "/result", reader);
            return job;
        } finally {
            drop.run();
        }
    }

    private static void drop(ApiClient api, String path) {
        try {
            api.send("DELETE", path, "text/plain", "");
        } catch (IOException | BadInputException e) {
            // It is gone already, or the server drops it after a day.
        }
    }
}
