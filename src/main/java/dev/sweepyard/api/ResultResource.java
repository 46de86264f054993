package dev.sweepyard.api;

import dev.sweepyard.store.ReaderAccess;
import dev.sweepyard.store.Results;
import dev.sweepyard.store.Retention;
import dev.sweepyard.store.RunLog;
import dev.sweepyard.store.Summaries.CurvePoint;
import dev.sweepyard.store.Summaries.RunSummary;
import dev.sweepyard.store.Summaries.TrialSummary;
import dev.sweepyard.store.Summaries.WorkerSummary;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;

/** Trials, runs, workers and SQL. */
@Path("/api/v1")
public class ResultResource {
    private final Results results;
    private final ReaderAccess reader;

    private final Retention retention;
    private final RunLog log;

    ResultResource(Results results, ReaderAccess reader, Retention retention, RunLog log) {
        this.retention = retention;
        this.log = log;
        this.results = results;
        this.reader = reader;
    }

    @GET
    @Path("trials/{id}")
    @Operation(summary = "A trial's parameters and scores")
    public TrialSummary trial(long id) {
        return results.trial(id);
    }

    @GET
    @Path("runs/{id}")
    @Operation(summary = "A run and its stages")
    public RunSummary run(long id) {
        return results.run(id);
    }

    @GET
    @Path("runs/{id}/curves")
    @Operation(summary = "A run's metrics by stage, step and epoch")
    public List<CurvePoint> curves(long id) {
        return results.curves(id);
    }

    @GET
    @Path("runs/{id}/log")
    @Produces("text/plain; charset=utf-8")
    @Operation(summary = "What happened to a run, over all its attempts")
    public String log(long id) {
        return log.read(results.run(id).id());
    }

    @PUT
    @Path("trials/{id}/pin")
    @Operation(summary = "Keep a trial's checkpoints, whatever its rank")
    public TrialSummary pin(long id) {
        retention.pin(id, true);
        return results.trial(id);
    }

    @DELETE
    @Path("trials/{id}/pin")
    @Operation(summary = "Let a trial's checkpoints be collected again")
    public TrialSummary unpin(long id) {
        retention.pin(id, false);
        return results.trial(id);
    }

    @GET
    @Path("workers")
    @Operation(summary = "The live workers")
    public List<WorkerSummary> workers() {
        return results.workers();
    }

    @POST
    @Path("sql")
    @Operation(summary = "Run the one read-only statement in the body on the schema 'results'")
    public ReaderAccess.Answer query(String statement) {
        return reader.query(statement);
    }

    @GET
    @Path("sql")
    @Operation(summary = "The read-only login, for psql and other clients")
    public ReaderAccess.Login login() {
        return reader.login();
    }
}
