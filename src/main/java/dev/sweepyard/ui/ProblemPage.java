package dev.sweepyard.ui;

import dev.sweepyard.api.Gate;
import dev.sweepyard.api.Problem;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.core.MediaType;
import org.jboss.resteasy.reactive.server.ServerResponseFilter;

/** Shows a person a page where a program would get a problem document. */
class ProblemPage {
    @CheckedTemplate(basePath = "pages", defaultName = CheckedTemplate.HYPHENATED_ELEMENT_NAME)
    static final class Templates {
        private Templates() {}

        static native TemplateInstance problem(Problem problem);
    }

    @ServerResponseFilter
    void render(ContainerResponseContext response, RoutingContext context) {
        if (response.getEntity() instanceof Problem problem && Gate.wantsPage(context)) {
            response.setEntity(
                    Templates.problem(problem).render(), null, MediaType.TEXT_HTML_TYPE.withCharset("utf-8"));
        }
    }
}
