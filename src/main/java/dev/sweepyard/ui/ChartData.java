package dev.sweepyard.ui;

import dev.sweepyard.data.BadInputException;
import dev.sweepyard.store.Boards;
import dev.sweepyard.store.Curves;
import dev.sweepyard.store.Ensemble;
import dev.sweepyard.store.Mistakes;
import dev.sweepyard.store.Mistakes.Source;
import dev.sweepyard.store.Sweep;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** What the pages' scripts draw. It is no part of the REST API, and changes with them. */
@Path("/data")
@Produces(MediaType.APPLICATION_JSON)
@Transactional
public class ChartData {
    private static final int MAX_RUNS = 32;

    /** The rows are as {@link Mistakes#outcomes} gives them. */
    public record Outcomes(List<String> labels, double[][] rows) {}

    private final Boards boards;
    private final Curves curves;
    private final Mistakes mistakes;
    private final ErrorAnalysis analysis;

    ChartData(Boards boards, Curves curves, Mistakes mistakes, ErrorAnalysis analysis) {
        this.boards = boards;
        this.curves = curves;
        this.mistakes = mistakes;
        this.analysis = analysis;
    }

    @GET
    @Path("sweeps/{reference}")
    public Board board(String reference) {
        Sweep sweep = Sweep.named(reference);
        return Board.of(sweep.metric, sweep.maximize, boards.entries(sweep.id));
    }

    @GET
    @Path("curves")
    public List<Curves.StageCurves> curves(@RestQuery List<Long> run, @RestQuery List<String> metric) {
        if (run.size() > MAX_RUNS) {
            throw new BadInputException("A chart shows at most " + MAX_RUNS + " runs.");
        }
        return curves.of(run, metric);
    }

    @GET
    @Path("timeline")
    public List<Boards.Stint> timeline(@RestQuery @Nullable Long sweep) {
        return boards.stints(sweep);
    }

    @GET
    @Path("runs/{id}/errors")
    public Outcomes ofRun(long id, @BeanParam ErrorAnalysis.Choice choice) {
        return outcomes(analysis.ofRun(id).on(choice.split()));
    }

    @GET
    @Path("ensembles/{reference}/errors")
    public Outcomes ofEnsemble(String reference, @BeanParam ErrorAnalysis.Choice choice) {
        return outcomes(analysis.ofEnsemble(Ensemble.named(reference)).on(choice.split()));
    }

    private Outcomes outcomes(Source source) {
        return new Outcomes(source.labels(), mistakes.outcomes(source));
    }
}
