package dev.sweepyard.api;

import dev.sweepyard.data.DataFile;
import dev.sweepyard.data.Dialect;
import dev.sweepyard.recipe.DataFormats;
import dev.sweepyard.recipe.SimilarityDefinition;
import dev.sweepyard.store.Datasets;
import dev.sweepyard.store.Datasets.Dataset;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.UriInfo;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestForm;
import org.jboss.resteasy.reactive.RestResponse;
import org.jboss.resteasy.reactive.multipart.FileUpload;
import org.jspecify.annotations.Nullable;

/** Data that is uploaded once and used by many sweeps. */
@Path("/api/v1/datasets")
public class DatasetResource {
    private final Datasets datasets;

    DatasetResource(Datasets datasets) {
        this.datasets = datasets;
    }

    @POST
    @Consumes(MediaType.MULTIPART_FORM_DATA)
    @Operation(summary = "Upload a file. The format is a task's name, 'text' or 'synonyms'")
    public RestResponse<Dataset> upload(
            @RestForm @Nullable FileUpload file, @RestForm @DefaultValue(SimilarityDefinition.NAME) String format) {
        DataFile text = Uploads.file(file, "file", Dialect.USUAL);
        return RestResponse.status(
                RestResponse.Status.CREATED, datasets.save(format, text.name(), DataFormats.read(format, text)));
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
}
