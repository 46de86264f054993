package dev.sweepyard.api;

import dev.sweepyard.data.TextFile;
import dev.sweepyard.recipe.Submission;
import dev.sweepyard.reducer.Ensembles;
import dev.sweepyard.store.Ensemble;
import dev.sweepyard.store.Results;
import dev.sweepyard.store.Summaries.EnsembleSummary;
import dev.sweepyard.sweep.EnsembleOrder;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.UriInfo;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestResponse;

/** Ensembles. A path names one by its id or its name. */
@Path("/api/v1/ensembles")
@Transactional
public class EnsembleResource {
    private final Ensembles ensembles;
    private final Results results;

    EnsembleResource(Ensembles ensembles, Results results) {
        this.ensembles = ensembles;
        this.results = results;
    }

    @POST
    @Operation(
            summary =
                    "Make an ensemble from finished trials. The JSON body has 'name', 'sweeps' and the keys of a sweep file's 'ensemble'")
    public RestResponse<EnsembleSummary> create(String order) {
        return RestResponse.status(
                RestResponse.Status.CREATED,
                results.ensemble(ensembles.create(EnsembleOrder.parse(TextFile.of("The request", order)))));
    }

    @GET
    @Operation(summary = "Every ensemble")
    public RestResponse<List<EnsembleSummary>> list(@BeanParam Paging paging, UriInfo uri) {
        return paging.answer(uri, results::ensembles);
    }

    @GET
    @Path("{ensemble}")
    @Operation(summary = "One ensemble")
    public EnsembleSummary get(String ensemble) {
        return results.ensemble(Ensemble.named(ensemble));
    }

    @GET
    @Path("{ensemble}/predictions")
    @Produces(Submission.MEDIA_TYPE)
    @Operation(summary = "An ensemble's submission file")
    public String predictions(String ensemble) {
        return ensembles.submission(Ensemble.named(ensemble));
    }
}
