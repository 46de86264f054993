package dev.sweepyard.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.sweepyard.data.DataFile;
import dev.sweepyard.data.Row;
import dev.sweepyard.recipe.DataFormats;
import dev.sweepyard.recipe.SimilarityDefinition;
import dev.sweepyard.store.Datasets;
import dev.sweepyard.store.Datasets.Dataset;
import dev.sweepyard.store.NotFound;
import dev.sweepyard.sweep.DataReport;
import dev.sweepyard.sweep.Dialects;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.UriInfo;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestForm;
import org.jboss.resteasy.reactive.RestResponse;
import org.jboss.resteasy.reactive.multipart.FileUpload;
import org.jspecify.annotations.Nullable;

/** Data that is uploaded once and used by many sweeps. */
@Path("/api/v1/datasets")
public class DatasetResource {
    /** A data set, with one more key. Plain text and synonyms have no report. */
    public record Uploaded(
            @JsonUnwrapped Dataset dataset, @Nullable DataReport dataReport) {}

    private final Datasets datasets;

    DatasetResource(Datasets datasets) {
        this.datasets = datasets;
    }

    @POST
    @Consumes(MediaType.MULTIPART_FORM_DATA)
    @Operation(summary = "Upload a file. The format is a task's name, 'text' or 'synonyms'")
    public RestResponse<Uploaded> upload(
            @RestForm @Nullable FileUpload file,
            @RestForm @DefaultValue(SimilarityDefinition.NAME) String format,
            @RestForm @Nullable String encoding,
            @RestForm @Nullable String columns) {
        DataFile sent = Uploads.file(file, "file", Dialects.ofOptions(format, encoding, columns));
        List<Row> rows = DataFormats.read(format, sent);
        Dataset saved = datasets.save(format, sent.name(), rows, () -> DataFormats.suspects(format, rows));
        return RestResponse.status(
                RestResponse.Status.CREATED,
                new Uploaded(saved, describe(saved, rows).orElse(null)));
    }

    @GET
    @Operation(summary = "Every data set")
    public RestResponse<List<Dataset>> list(@BeanParam Paging paging, UriInfo uri) {
        return paging.answer(uri, datasets::list);
    }

    @GET
    @Path("{id}")
    @Operation(summary = "One data set")
    public Dataset get(String id) {
        return datasets.get(id);
    }

    @GET
    @Path("{id}/data-report")
    @Operation(summary = "What a data set's rows are like")
    public DataReport dataReport(String id) {
        return describe(datasets.get(id), datasets.rows(id))
                .orElseThrow(() -> new NotFound("report for the plain text in the data set", id));
    }

    private static Optional<DataReport> describe(Dataset dataset, List<Row> rows) {
        return DataFormats.task(dataset.format()).map(task -> DataReport.of(task, Map.of(dataset.name(), rows)));
    }
}
