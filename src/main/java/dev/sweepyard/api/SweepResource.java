package dev.sweepyard.api;

import dev.sweepyard.coordinator.Submissions;
import dev.sweepyard.recipe.Submission;
import dev.sweepyard.reducer.Ensembles;
import dev.sweepyard.store.Datasets;
import dev.sweepyard.store.Ensemble;
import dev.sweepyard.store.NotFound;
import dev.sweepyard.store.Results;
import dev.sweepyard.store.Summaries.Receipt;
import dev.sweepyard.store.Summaries.SweepProgress;
import dev.sweepyard.store.Summaries.SweepSummary;
import dev.sweepyard.store.Summaries.TrialSummary;
import dev.sweepyard.store.Sweep;
import dev.sweepyard.sweep.DataFiles.Role;
import dev.sweepyard.sweep.DataReport;
import dev.sweepyard.sweep.SweepFile;
import dev.sweepyard.sweep.SweepSource;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.UriInfo;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestForm;
import org.jboss.resteasy.reactive.RestResponse;
import org.jboss.resteasy.reactive.multipart.FileUpload;
import org.jspecify.annotations.Nullable;

/** Sweeps. A path names one by its id, or by its name, which means the latest. */
@Path("/api/v1/sweeps")
public class SweepResource {
    private final Submissions submissions;
    private final Results results;
    private final Ensembles ensembles;
    private final Datasets datasets;

    SweepResource(Submissions submissions, Results results, Ensembles ensembles, Datasets datasets) {
        this.datasets = datasets;
        this.submissions = submissions;
        this.results = results;
        this.ensembles = ensembles;
    }

    @POST
    @Consumes(MediaType.MULTIPART_FORM_DATA)
    @Operation(summary = "Submit a sweep file, with each data file as the part named after its key under 'data'")
    public RestResponse<Submissions.Accepted> submit(
            @RestForm @Nullable FileUpload sweep,
            @RestForm @Nullable FileUpload train,
            @RestForm @Nullable FileUpload validation,
            @RestForm @Nullable FileUpload test,
            @RestForm @Nullable FileUpload unlabelled,
            @RestForm @Nullable FileUpload synonyms,
            @RestForm @DefaultValue("{}") String overrides,
            @HeaderParam("Idempotency-Key") @Nullable String key,
            @QueryParam("base") @Nullable String base,
            @QueryParam("resume") boolean resume) {
        Map<Role, java.nio.file.Path> files = new TreeMap<>();
        BiConsumer<Role, @Nullable FileUpload> add = (role, upload) ->
                Optional.ofNullable(upload).ifPresent(present -> files.put(role, present.uploadedFile()));
        add.accept(Role.TRAIN, train);
        add.accept(Role.VALIDATION, validation);
        add.accept(Role.TEST, test);
        add.accept(Role.UNLABELLED, unlabelled);
        add.accept(Role.SYNONYMS, synonyms);
        Submissions.Accepted accepted = submissions.submit(
                SweepSource.of(Uploads.text(sweep, "sweep", SweepFile.MAX_BYTES))
                        .with(overrides),
                files,
                new Submissions.Manner(Uploads.folder(base), resume, Optional.ofNullable(key)));
        Receipt receipt = accepted.receipt();
        return RestResponse.ResponseBuilder.create(
                        receipt.resumed() ? RestResponse.Status.OK : RestResponse.Status.CREATED, accepted)
                .location(URI.create("/api/v1/sweeps/" + receipt.id()))
                .build();
    }

    @GET
    @Operation(summary = "Every sweep's progress")
    public RestResponse<List<SweepProgress>> list(@BeanParam Paging paging, UriInfo uri) {
        return paging.answer(uri, results::sweeps);
    }

    @GET
    @Path("{sweep}/trials")
    @Operation(summary = "A sweep's trials, oldest first")
    public RestResponse<List<TrialSummary>> trials(String sweep, @BeanParam Paging paging, UriInfo uri) {
        return paging.answer(uri, page -> results.trials(sweep, page));
    }

    @GET
    @Path("{sweep}")
    @Transactional
    @Operation(summary = "A sweep's leaderboard and ensemble")
    public SweepSummary summary(String sweep) {
        return results.summary(Sweep.named(sweep));
    }

    @GET
    @Path("{sweep}/data-report")
    @Transactional
    @Operation(summary = "What a sweep's rows are like, and how its splits compare")
    public DataReport dataReport(String sweep) {
        return datasets.report(Sweep.named(sweep));
    }

    @GET
    @Path("{sweep}/progress")
    @Operation(summary = "How far a sweep has come, and what its running trials are doing")
    public SweepProgress progress(String sweep) {
        return results.progress(sweep);
    }

    @GET
    @Path("{sweep}/predictions")
    @Produces(Submission.MEDIA_TYPE)
    @Transactional
    @Operation(summary = "The submission file of a sweep's ensemble")
    public String predictions(String sweep) throws IOException {
        Ensemble ensemble = Ensemble.ofSweep(Sweep.named(sweep).id)
                .orElseThrow(() -> new NotFound("ensemble yet for the sweep", sweep));
        return ensembles.submission(ensemble);
    }
}
