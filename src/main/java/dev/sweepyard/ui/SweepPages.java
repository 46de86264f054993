package dev.sweepyard.ui;

import dev.sweepyard.store.Boards;
import dev.sweepyard.store.Boards.SweepFacts;
import dev.sweepyard.store.Ensemble;
import dev.sweepyard.store.Results;
import dev.sweepyard.store.Summaries.EnsembleSummary;
import dev.sweepyard.store.Summaries.SweepProgress;
import dev.sweepyard.store.Summaries.WorkerSummary;
import dev.sweepyard.store.Sweep;
import dev.sweepyard.sweep.DataFiles;
import dev.sweepyard.sweep.SweepSource;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.Arrays;
import java.util.List;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The pages about sweeps and the workers that run them. */
@Path("/")
@Produces(MediaType.TEXT_HTML)
@Transactional
public class SweepPages {
    /** A sweep as its row in the list and the head of its pages show it. */
    public record SweepView(SweepProgress progress, SweepFacts facts) {
        public boolean active() {
            return List.of(Sweep.RUNNING, Sweep.PAUSED).contains(progress.state());
        }

        public boolean resumable() {
            return progress.state().equals(Sweep.PAUSED) || (facts.cutShort() && progress.ended());
        }
    }

    @CheckedTemplate(basePath = "pages", defaultName = CheckedTemplate.HYPHENATED_ELEMENT_NAME)
    static final class Templates {
        private Templates() {}

        static native TemplateInstance sweeps(Listing<SweepView> sweeps, List<WorkerSummary> workers);

        static native TemplateInstance sweep(
                SweepView sweep, @Nullable String error, @Nullable EnsembleSummary ensemble, int workers);

        static native TemplateInstance sweepTimeline(SweepView sweep);

        static native TemplateInstance sweepFile(SweepView sweep, String source, String overrides);

        static native TemplateInstance workers(List<WorkerSummary> workers);

        static native TemplateInstance submit(List<DataFiles.Role> roles);
    }

    private final Results results;
    private final Boards boards;

    SweepPages(Results results, Boards boards) {
        this.results = results;
        this.boards = boards;
    }

    @GET
    public TemplateInstance sweeps(@RestQuery @DefaultValue("1") int page) {
        return Templates.sweeps(Listing.of(page, boards::sweeps).map(this::view), results.workers());
    }

    @GET
    @Path("sweeps/{reference}")
    public TemplateInstance sweep(String reference) {
        Sweep sweep = Sweep.named(reference);
        return Templates.sweep(
                view(boards.sweep(sweep.id)),
                sweep.error,
                Ensemble.ofSweep(sweep.id).map(results::ensemble).orElse(null),
                results.workers().size());
    }

    @GET
    @Path("sweeps/{reference}/timeline")
    public TemplateInstance timeline(String reference) {
        return Templates.sweepTimeline(view(boards.sweep(Sweep.named(reference).id)));
    }

    @GET
    @Path("sweeps/{reference}/file")
    public TemplateInstance file(String reference) {
        Sweep sweep = Sweep.named(reference);
        SweepSource written = sweep.written();
        return Templates.sweepFile(
                view(boards.sweep(sweep.id)),
                written.file().text(),
                written.overrides().isEmpty() ? "" : written.overrides().toPrettyString());
    }

    @GET
    @Path("workers")
    public TemplateInstance workers() {
        return Templates.workers(results.workers());
    }

    @GET
    @Path("submit")
    public TemplateInstance submit() {
        return Templates.submit(Arrays.asList(DataFiles.Role.values()));
    }

    private SweepView view(SweepFacts facts) {
        return new SweepView(results.progress(String.valueOf(facts.id())), facts);
    }
}
