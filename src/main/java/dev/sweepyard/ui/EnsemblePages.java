package dev.sweepyard.ui;

import dev.sweepyard.ensemble.Estimate;
import dev.sweepyard.metric.Goal;
import dev.sweepyard.store.Boards;
import dev.sweepyard.store.Boards.MemberFacts;
import dev.sweepyard.store.Ensemble;
import dev.sweepyard.store.Results;
import dev.sweepyard.store.Summaries.EnsembleSummary;
import dev.sweepyard.store.Sweep;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jboss.resteasy.reactive.RestQuery;

/** The pages about ensembles. */
@Path("/ensembles")
@Produces(MediaType.TEXT_HTML)
@Transactional
public class EnsemblePages {
    /** An ensemble with the sweep whose data and metric it uses. */
    public record EnsembleView(EnsembleSummary summary, long sweep, String sweepName, boolean automatic, Goal goal) {
        public Map<String, Double> metrics() {
            return new TreeMap<>(summary.metrics());
        }

        /** What the interval of the gain allows one to say. */
        public String verdict() {
            Estimate gain = summary.comparison().gain();
            if (gain.low() == null || gain.high() == null || (gain.low() <= 0 && gain.high() >= 0)) {
                return "These validation rows cannot tell the ensemble from its best member.";
            }
            return goal.merit(gain.low()) > 0
                    ? "The ensemble beats its best member by more than noise."
                    : "The ensemble is worse than its best member by more than noise.";
        }
    }

    @CheckedTemplate(basePath = "pages", defaultName = CheckedTemplate.HYPHENATED_ELEMENT_NAME)
    static final class Templates {
        private Templates() {}

        static native TemplateInstance ensembles(Listing<EnsembleView> ensembles);

        static native TemplateInstance ensemble(EnsembleView ensemble, List<MemberFacts> members);

        static native TemplateInstance ensembleErrors(EnsembleView ensemble, ErrorAnalysis.Report report);
    }

    private final Results results;
    private final Boards boards;
    private final ErrorAnalysis analysis;

    EnsemblePages(Results results, Boards boards, ErrorAnalysis analysis) {
        this.results = results;
        this.boards = boards;
        this.analysis = analysis;
    }

    @GET
    public TemplateInstance ensembles(@RestQuery @DefaultValue("1") int page) {
        return Templates.ensembles(
                Listing.of(page, boards::ensembles).map(id -> view(Ensemble.named(String.valueOf(id)))));
    }

    @GET
    @Path("{reference}")
    public TemplateInstance ensemble(String reference) {
        Ensemble ensemble = Ensemble.named(reference);
        return Templates.ensemble(view(ensemble), boards.members(ensemble.id));
    }

    @GET
    @Path("{reference}/errors")
    public TemplateInstance errors(String reference, @BeanParam ErrorAnalysis.Choice choice) {
        Ensemble ensemble = Ensemble.named(reference);
        return Templates.ensembleErrors(view(ensemble), analysis.report(analysis.ofEnsemble(ensemble), choice));
    }

    private EnsembleView view(Ensemble ensemble) {
        Sweep sweep = Sweep.findById(ensemble.sweepId);
        return new EnsembleView(results.ensemble(ensemble), sweep.id, sweep.name, ensemble.automatic, sweep.goal());
    }
}
