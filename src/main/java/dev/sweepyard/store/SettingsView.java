package dev.sweepyard.store;

import dev.sweepyard.recipe.Parameter;
import dev.sweepyard.recipe.Tasks;
import io.quarkus.flyway.FlywayConfigurationCustomizer;
import jakarta.inject.Singleton;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.flywaydb.core.api.MigrationVersion;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.flywaydb.core.api.migration.Context;
import org.flywaydb.core.api.migration.JavaMigration;
import org.jspecify.annotations.Nullable;

/**
 * The view {@code results.settings}, with a typed column for each declared parameter. It is a repeatable migration, so
 * Flyway makes it again whenever the declarations have changed.
 */
@Singleton
public class SettingsView implements FlywayConfigurationCustomizer, JavaMigration {
    private static final Map<String, String> SQL_TYPES =
            Map.of("integer", "integer", "number", "double precision", "boolean", "boolean", "string", "text");

    @Override
    public void customize(FluentConfiguration flyway) {
        flyway.javaMigrations(this);
    }

    @Override
    public @Nullable MigrationVersion getVersion() {
        return null;
    }

    /** It sorts after "results", which makes the schema. */
    @Override
    public String getDescription() {
        return "results settings";
    }

    @Override
    public Integer getChecksum() {
        return script().hashCode();
    }

    @Override
    public boolean canExecuteInTransaction() {
        return true;
    }

    @Override
    public void migrate(Context context) throws SQLException {
        try (Statement statement = context.getConnection().createStatement()) {
            statement.execute(script());
        }
    }

    private static String script() {
        Map<String, List<Parameter<?>>> byName = Tasks.ALL.values().stream()
                .flatMap(task -> task.parameters().stream())
                .collect(Collectors.groupingBy(Parameter::name, TreeMap::new, Collectors.toList()));
        return """
                set local client_min_messages = warning;
                drop view if exists results.settings;
                create view results.settings as select sweep_id, id as trial_id, %s from trial;
                comment on view results.settings is
                    'One row for each trial, with each parameter as a typed column. It is null where the trial did not use it.';
                comment on column results.settings.sweep_id is 'The sweep. Joins to sweeps.';
                comment on column results.settings.trial_id is 'The trial. Joins to leaderboard.';
                %s
                """.formatted(
                byName.values().stream().map(tasks -> column(tasks.get(0))).collect(Collectors.joining(", ")),
                byName.values().stream().map(SettingsView::comment).collect(Collectors.joining("\n")));
    }

    private static String column(Parameter<?> parameter) {
        String type =
                SQL_TYPES.getOrDefault(parameter.type().schema().path("type").asText(), "jsonb");
        return "(parameters %1$s '%2$s')::%3$s as \"%2$s\""
                .formatted(type.equals("jsonb") ? "->" : "->>", parameter.name(), type);
    }

    /** Each task may explain a parameter in its own way. */
    private static String comment(List<Parameter<?>> tasks) {
        String help = tasks.stream().map(Parameter::help).distinct().collect(Collectors.joining(" "));
        return "comment on column results.settings.\"%s\" is '%s';"
                .formatted(tasks.get(0).name(), help.replace("'", "''"));
    }
}
