package dev.sweepyard.worker;

import com.google.common.base.Stopwatch;
import com.google.common.base.Suppliers;
import dev.sweepyard.artifact.ArtifactStore;
import dev.sweepyard.config.ServerConfig;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Folders;
import dev.sweepyard.data.Row;
import dev.sweepyard.messaging.Loop;
import dev.sweepyard.serving.Export;
import dev.sweepyard.serving.Scorer;
import dev.sweepyard.serving.TrainedRun;
import dev.sweepyard.store.Conflict;
import dev.sweepyard.store.ErrandLeases;
import dev.sweepyard.store.Errands;
import dev.sweepyard.store.NotFound;
import dev.sweepyard.store.Outages;
import dev.sweepyard.store.Retention;
import dev.sweepyard.store.Target;
import dev.sweepyard.store.Workers;
import dev.sweepyard.tensor.Cores;
import dev.sweepyard.tensor.Device;
import dev.sweepyard.train.PreemptedException;
import io.quarkus.logging.Log;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A thread that does one errand's part after another, beside whatever the worker trains. */
final class ErrandLane {
    private static final Duration WARM_FOR = Duration.ofMinutes(10);

    /** What every lane needs. */
    @Singleton
    record Services(
            ErrandLeases leases,
            Workers workers,
            StoredRuns runs,
            ArtifactStore artifacts,
            Retention retention,
            ServerConfig config) {}

    private final Services services;
    private final String worker;
    private final boolean quick;
    private final Loop loop;
    private final Supplier<Scorer> scorer;
    private final Stopwatch idle = Stopwatch.createStarted();
    private volatile ErrandLeases.@Nullable Part current;
    private volatile ErrandLeases.@Nullable Part unwanted;
    private volatile boolean stopping;

    /** The quick lane answers a few rows, and keeps their models loaded. The other takes files and exports. */
    ErrandLane(Services services, String worker, boolean quick) {
        this.services = services;
        this.worker = worker;
        this.quick = quick;
        this.loop = new Loop(quick ? "predictor" : "job runner", Duration.ofSeconds(3), this::takeAll);
        this.scorer = Suppliers.memoize(
                () -> new Scorer(Device.current().memory() / services.config().slots()));
    }

    void start() {
        loop.start();
    }

    void wake() {
        loop.wake();
    }

    /** From the heartbeat's thread. */
    void renew() {
        ErrandLeases.Part part = current;
        if (part != null && !services.leases().renew(part)) {
            unwanted = part;
        }
    }

    void stop() {
        stopping = true;
        loop.stop();
        Optional.ofNullable(current).ifPresent(services.leases()::release);
    }

    private void takeAll() {
        while (!stopping) {
            Optional<ErrandLeases.Part> part = services.leases().take(worker, quick);
            if (part.isEmpty()) {
                break;
            }
            unwanted = null;
            current = part.get();
            try {
                attempt(part.get());
            } finally {
                current = null;
                idle.reset().start();
            }
        }
        if (idle.elapsed().compareTo(WARM_FOR) > 0) {
            scorer.get().close();
        } else if (!quick) {
            scorer.get().unloadModels();
        }
    }

    private void attempt(ErrandLeases.Part part) {
        try (ArtifactStore.Loan loan = services.artifacts().loan()) {
            Errands.Result result = part.kind() == Errands.Kind.EXPORT ? export(part, loan) : predict(part, loan);
            Outages.outlast(() -> services.leases().finish(part, result), () -> checkWanted(part));
            if (quick) {
                services.workers().isWarmFor(worker, part.target());
            }
        } catch (PreemptedException e) {
            services.leases().release(part);
        } catch (BadInputException | Conflict | NotFound e) {
            services.leases().fail(part, String.valueOf(e.getMessage()));
        } catch (IOException | RuntimeException | LinkageError | OutOfMemoryError e) {
            Log.warnf(e, "Job %d failed", part.errand());
            scorer.get().close();
            services.leases().retryOrFail(part, Failures.cause(e));
        }
    }

    private Errands.Result predict(ErrandLeases.Part part, ArtifactStore.Loan loan) {
        Cores.shareWith(services.workers().sharingCoresWith(worker));
        List<Scorer.Member> members = part.target().members().stream()
                .map(member ->
                        new Scorer.Member(member.run().text(), member.weight(), () -> gather(part, member, loan)))
                .toList();
        return new Errands.Result(
                part.rows().stream().map(Row::id).toList(),
                scorer.get().predict(members, part.rows(), () -> checkWanted(part)),
                null,
                null);
    }

    private Errands.Result export(ErrandLeases.Part part, ArtifactStore.Loan loan) throws IOException {
        Target target = part.target();
        List<Export.Member> members = target.members().stream()
                .map(member -> new Export.Member(
                        member.weight(), services.runs().origin(member.run()), () -> gather(part, member, loan)))
                .toList();
        Export export = new Export(target.name(), target.submission(), target.metrics(), members);
        String name = "export-" + part.errand() + "-" + UUID.randomUUID() + ".zip";
        services.retention().expectOfErrand(name, part.errand());
        Path folder = new Scratch(services.config().home().resolve("exports"), Duration.ofHours(6)).newFolder();
        try {
            long checksum =
                    loan.put(name, file -> export.writeZip(file, folder)).checksum();
            // Again, as the collector forgets the file if the errand is deleted meanwhile.
            services.retention().expectOfErrand(name, part.errand());
            return new Errands.Result(List.of(), new double[0][], name, checksum);
        } finally {
            Folders.deleteIfPresent(folder);
        }
    }

    private TrainedRun gather(ErrandLeases.Part part, Target.Member member, ArtifactStore.Loan loan) {
        checkWanted(part);
        try {
            return services.runs().gather(member.run(), loan, (file, done, total) -> checkWanted(part));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void checkWanted(ErrandLeases.Part part) {
        if (stopping || part.equals(unwanted)) {
            throw new PreemptedException();
        }
    }
}
