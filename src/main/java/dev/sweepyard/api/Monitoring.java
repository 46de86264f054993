package dev.sweepyard.api;

import dev.sweepyard.config.Role;
import dev.sweepyard.config.ServerConfig;
import dev.sweepyard.messaging.Loop;
import dev.sweepyard.store.Sql;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import java.util.Map;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Liveness;

/** What probes and Prometheus see, beside Quarkus's own checks of the database and meters of the JVM. */
@Liveness
@ApplicationScoped
class Monitoring implements HealthCheck {
    private static final Map<String, String> GAUGES = Map.of(
            "sweepyard.runs.queued", "select count(*) from run where state = 'queued'",
            "sweepyard.runs.running", "select count(*) from run where state = 'running'",
            "sweepyard.workers", "select count(*) from worker where alive_until > now()",
            "sweepyard.demand", "select coalesce(sum(demand), 0) from results.demand");

    void register(@Observes StartupEvent event, ServerConfig config, MeterRegistry meters, Sql sql) {
        if (config.has(Role.COORDINATOR)) {
            GAUGES.forEach((name, query) -> Gauge.builder(
                            name, () -> sql.value(Long.class, query).orElseThrow())
                    .register(meters));
        }
    }

    /** A database that is away is no reason for a restart. A thread that has died is. */
    @Override
    public HealthCheckResponse call() {
        return HealthCheckResponse.named("loops").status(Loop.noneHasDied()).build();
    }
}
