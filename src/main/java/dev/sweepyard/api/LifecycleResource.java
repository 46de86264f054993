package dev.sweepyard.api;

import dev.sweepyard.coordinator.Lifecycle;
import dev.sweepyard.coordinator.Revisions;
import dev.sweepyard.store.Results;
import dev.sweepyard.store.Summaries.Receipt;
import dev.sweepyard.store.Summaries.SweepProgress;
import dev.sweepyard.sweep.SweepFile;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.PATCH;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.util.Optional;
import java.util.function.Consumer;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestForm;
import org.jboss.resteasy.reactive.multipart.FileUpload;
import org.jspecify.annotations.Nullable;

/** Changes to a submitted sweep. */
@Path("/api/v1/sweeps")
public class LifecycleResource {
    private final Lifecycle lifecycle;
    private final Revisions revisions;
    private final Results results;

    LifecycleResource(Lifecycle lifecycle, Revisions revisions, Results results) {
        this.lifecycle = lifecycle;
        this.revisions = revisions;
        this.results = results;
    }

    @POST
    @Path("{sweep}/pause")
    @Operation(summary = "Start no more runs until the sweep is resumed. Those under way go on")
    public SweepProgress pause(String sweep) {
        return after(lifecycle::pause, sweep);
    }

    @POST
    @Path("{sweep}/resume")
    @Operation(summary = "Go on with a paused, stopped or cancelled sweep")
    public SweepProgress resume(String sweep) {
        return after(lifecycle::resume, sweep);
    }

    @POST
    @Path("{sweep}/stop")
    @Operation(summary = "Let the trials that have begun finish, then make the ensemble")
    public SweepProgress stop(String sweep) {
        return after(lifecycle::stop, sweep);
    }

    @POST
    @Path("{sweep}/cancel")
    @Operation(summary = "End a sweep's open trials now. Those that have finished still make its ensemble")
    public SweepProgress cancel(String sweep) {
        return after(lifecycle::cancel, sweep);
    }

    @POST
    @Path("{sweep}/retry")
    @Operation(summary = "Run a sweep's failed trials again")
    public SweepProgress retry(String sweep) {
        return after(lifecycle::retry, sweep);
    }

    @PATCH
    @Path("{sweep}")
    @Operation(summary = "Change some keys of the sweep file, such as run_cap. The body is JSON or YAML")
    public Receipt change(String sweep, String overrides, @QueryParam("base") @Nullable String base) {
        return revisions.revise(sweep, Optional.empty(), overrides, Uploads.folder(base));
    }

    @PUT
    @Path("{reference}/file")
    @Consumes(MediaType.MULTIPART_FORM_DATA)
    @Operation(summary = "Replace the sweep file. The trials so far stay")
    public Receipt replace(
            String reference,
            @RestForm @Nullable FileUpload sweep,
            @RestForm @DefaultValue("{}") String overrides,
            @QueryParam("base") @Nullable String base) {
        return revisions.revise(
                reference,
                Optional.of(Uploads.text(sweep, "sweep", SweepFile.MAX_BYTES)),
                overrides,
                Uploads.folder(base));
    }

    @DELETE
    @Path("{sweep}")
    @Operation(summary = "Delete a sweep that has ended, with its results and the checkpoints that no other sweep uses")
    public void delete(String sweep, @QueryParam("with_ensembles") boolean withEnsembles) {
        lifecycle.delete(sweep, withEnsembles);
    }

    private SweepProgress after(Consumer<String> change, String sweep) {
        change.accept(sweep);
        return results.progress(sweep);
    }
}
