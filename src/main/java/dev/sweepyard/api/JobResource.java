package dev.sweepyard.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Streams;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sweepyard.artifact.ArtifactStore;
import dev.sweepyard.coordinator.ErrandDesk;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import dev.sweepyard.hub.PinnedModel;
import dev.sweepyard.recipe.RunReference;
import dev.sweepyard.recipe.Submission;
import dev.sweepyard.store.Conflict;
import dev.sweepyard.store.Errands;
import dev.sweepyard.store.Targets;
import dev.sweepyard.sweep.Dialects;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestForm;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.RestResponse;
import org.jboss.resteasy.reactive.multipart.FileUpload;
import org.jspecify.annotations.Nullable;

/** Predictions and exports. A model is a sweep's id or name, ensemble:NAME, trial:ID or run:ID. */
@Path("/api/v1")
public class JobResource {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Duration SHORTEST_POLL = Duration.ofMillis(3);

    /** A few rows, each an object as in a JSON data file. */
    public record Question(@Nullable String model, @Nullable List<JsonNode> rows) {}

    public record Answers(String model, List<Submission.Answer> predictions) {}

    private final ErrandDesk desk;
    private final Errands errands;
    private final Targets targets;
    private final ArtifactStore artifacts;

    JobResource(ErrandDesk desk, Errands errands, Targets targets, ArtifactStore artifacts) {
        this.targets = targets;
        this.desk = desk;
        this.errands = errands;
        this.artifacts = artifacts;
    }

    @POST
    @Path("predict")
    @Operation(summary = "Predict a few rows at once. The JSON body has 'model' and 'rows'")
    public Answers predict(String body) {
        Question question = question(body);
        long id = desk.predict(model(question.model()), Objects.requireNonNullElse(question.rows(), List.of()));
        Errands.Status status = awaitEnd(id);
        try {
            if (status.error() != null) {
                throw new Conflict(status.error());
            }
            Submission submission = errands.target(id).submission();
            Errands.Result result = errands.result(id, 0);
            return new Answers(
                    status.model(),
                    Streams.zip(result.ids().stream(), Arrays.stream(result.outputs()), submission::answer)
                            .toList());
        } finally {
            errands.delete(id);
        }
    }

    @POST
    @Path("jobs/predict")
    @Consumes(MediaType.MULTIPART_FORM_DATA)
    @Operation(summary = "Have the workers predict every row of a file")
    public RestResponse<Errands.Status> predictFile(
            @RestQuery @Nullable String model,
            @RestQuery @Nullable String encoding,
            @RestQuery @Nullable String columns,
            @RestForm @Nullable FileUpload file) {
        return accepted(desk.predict(
                model(model), task -> Uploads.file(file, "file", Dialects.ofOptions(task, encoding, columns))));
    }

    @POST
    @Path("jobs/export")
    @Operation(summary = "Have a worker export a model. run:ID/tapt names a run's TAPT stage")
    public RestResponse<Errands.Status> export(@RestQuery @Nullable String model) {
        return accepted(desk.export(model(model)));
    }

    @GET
    @Path("runs/{id}/model")
    @Operation(summary = "A run, or its TAPT stage, as the model_name of another sweep would be pinned")
    public PinnedModel asModel(long id, @RestQuery boolean tapt) {
        return targets.pin(new RunReference(id, tapt));
    }

    @GET
    @Path("jobs/{id}")
    @Operation(summary = "A job's state and progress")
    public Errands.Status status(long id) {
        return errands.status(id);
    }

    @GET
    @Path("jobs/{id}/result")
    @Operation(summary = "A finished job's submission file, or its export as a zip")
    public Response result(long id) throws IOException {
        Errands.Status status = errands.status(id);
        if (!status.state().equals("finished")) {
            throw new Conflict("Job " + id + " is " + status.state() + ". " + Objects.toString(status.error(), ""));
        }
        if (status.kind() == Errands.Kind.EXPORT) {
            Errands.Result zip = errands.result(id, 0);
            // Once it is open, the file can be read to its end whatever becomes of its name.
            try (ArtifactStore.Loan loan = artifacts.loan()) {
                java.nio.file.Path file = loan.fetch(requireNonNull(zip.artifact()), zip.checksum());
                return Response.ok(Files.newInputStream(file), "application/zip")
                        .header("Content-Length", Files.size(file))
                        .build();
            }
        }
        Submission submission = errands.target(id).submission();
        List<Integer> parts = errands.parts(id);
        StreamingOutput csv = out -> {
            out.write(submission.header().getBytes(UTF_8));
            for (int part : parts) {
                Errands.Result result = errands.result(id, part);
                out.write(submission.lines(result.ids(), result.outputs()).getBytes(UTF_8));
            }
        };
        return Response.ok(csv, Submission.MEDIA_TYPE).build();
    }

    @DELETE
    @Path("jobs/{id}")
    @Operation(summary = "Cancel a job, or drop its result. Otherwise that is kept for a day")
    public void delete(long id) {
        errands.delete(id);
    }

    /** One that is given up stays queued, so that a worker is started and has the model loaded for the next try. */
    private Errands.Status awaitEnd(long id) {
        Stopwatch waited = Stopwatch.createStarted();
        Errands.Status status = errands.status(id);
        for (; !status.ended(); status = errands.status(id)) {
            if (waited.elapsed().compareTo(PATIENCE) > 0) {
                throw new WebApplicationException(
                        "No worker answered within " + PATIENCE.toSeconds()
                                + " s. Start one, or try again when it has loaded the model",
                        Response.Status.SERVICE_UNAVAILABLE);
            }
            Uninterruptibles.sleepUninterruptibly(
                    SHORTEST_POLL.plus(waited.elapsed().dividedBy(20)));
        }
        return status;
    }

    private RestResponse<Errands.Status> accepted(long id) {
        return RestResponse.status(RestResponse.Status.ACCEPTED, errands.status(id));
    }

    private static Question question(String body) {
        try {
            return Objects.requireNonNullElse(Json.MAPPER.readValue(body, Question.class), new Question(null, null));
        } catch (JsonProcessingException e) {
            throw new BadInputException(
                    "The request must be JSON such as {\"model\": \"run:1\", \"rows\": [{...}]}: "
                            + e.getOriginalMessage(),
                    e);
        }
    }

    private static String model(@Nullable String given) {
        if (given == null || given.isBlank()) {
            throw new BadInputException(
                    "'model' is missing. Give a sweep's id or name, ensemble:NAME, trial:ID or run:ID.");
        }
        return given;
    }
}
