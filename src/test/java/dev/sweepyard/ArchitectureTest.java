package dev.sweepyard;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The layers of docs/architecture.md. */
class ArchitectureTest {
    private static final JavaClasses SOURCES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.sweepyard");
    private static final List<String> LAYERS = List.of(
            "cli api ui embedded",
            "coordinator worker reducer",
            "store messaging artifact",
            "serving",
            "similarity relation pretraining",
            "train",
            "model tensor",
            "sweep recipe hub",
            "search data metric ensemble config");
    private static final String REACH_DJL = "worker serving similarity relation pretraining train model tensor";

    @Test
    void everyPackageIsInALayer() {
        classes()
                .should()
                .resideInAnyPackage(packages(String.join(" ", LAYERS)))
                .check(SOURCES);
    }

    @Test
    void noLayerUsesOneAboveIt() {
        for (int layer = 1; layer < LAYERS.size(); layer++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(packages(LAYERS.get(layer)))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages(String.join(" ", LAYERS.subList(0, layer))))
                    .check(SOURCES);
        }
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("dev.sweepyard.(*)..").should().beFreeOfCycles().check(SOURCES);
    }

    @ParameterizedTest
    @ValueSource(strings = {"coordinator", "worker", "reducer"})
    void rolesDoNotKnowEachOther(String role) {
        noClasses()
                .that()
                .resideInAnyPackage(packages(role))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages(LAYERS.get(1).replace(role, "")))
                .check(SOURCES);
    }

    @Test
    void onlyWorkersReachDjl() {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages(REACH_DJL))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages(REACH_DJL))
                .orShould()
                .dependOnClassesThat()
                .resideInAPackage("ai.djl..")
                .check(SOURCES);
        noClasses()
                .that()
                .resideOutsideOfPackages(packages("tensor"))
                .should()
                .dependOnClassesThat()
                .resideInAPackage("ai.djl.pytorch..")
                .check(SOURCES);
    }

    @Test
    void layersBelowTheStateKnowNoFramework() {
        noClasses()
                .that()
                .resideInAnyPackage(packages(String.join(" ", LAYERS.subList(3, LAYERS.size()))))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.quarkus..", "jakarta..", "org.apache.kafka..", "java.sql..")
                .check(SOURCES);
    }

    private static String[] packages(String names) {
        return Arrays.stream(names.strip().split(" +"))
                .map(name -> "dev.sweepyard." + name + "..")
                .toArray(String[]::new);
    }
}
