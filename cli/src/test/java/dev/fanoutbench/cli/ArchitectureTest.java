package dev.fanoutbench.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final JavaClasses MAIN =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.fanoutbench");

  @Test
  void aModuleDependsOnlyOnThoseBelowIt() {
    var layers = layeredArchitecture().consideringOnlyDependenciesInLayers();
    for (String module :
        List.of("cli", "experiments", "bench", "chaos", "testbed", "reports", "workers", "impl")) {
      layers = layers.layer(module).definedBy("dev.fanoutbench." + module + "..");
    }
    layers
        .whereLayer("cli")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("experiments")
        .mayOnlyBeAccessedByLayers("cli")
        .whereLayer("bench")
        .mayOnlyBeAccessedByLayers("cli")
        .whereLayer("chaos")
        .mayOnlyBeAccessedByLayers("cli", "experiments")
        .whereLayer("testbed")
        .mayOnlyBeAccessedByLayers("cli", "experiments", "chaos", "bench")
        .whereLayer("workers")
        .mayOnlyAccessLayers("impl")
        .whereLayer("reports")
        .mayNotAccessAnyLayer()
        .whereLayer("impl")
        .mayNotAccessAnyLayer()
        .check(MAIN);
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
      io.lettuce..,          ..impl.redis.lettuce..
      redis.clients..,       ..impl.redis.jedis..
      org.java_websocket..,  ..impl.socket.javawebsocket..
      io.netty..,            ..impl.socket.netty.. ..impl.redis.lettuce.. ..testbed.load.. ..testbed.network..
      org.testcontainers..,  ..testbed.redis..
      org.openjdk.jmh..,     ..bench..
          org.yaml..,            ..chaos.file..
      org.sqlite..,          ..workers.database..
          picocli..,             ..cli.. ..impl.process.. ..workers.process..
      """)
  void aLibraryStaysInItsOwnPackages(String library, String homes) {
    noClasses()
        .that()
        .resideOutsideOfPackages(homes.split(" ", -1))
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(MAIN);
  }

  @Test
  void theNodesCoreKnowsNeitherRedisNorSockets() {
    noClasses()
        .that()
        .resideInAPackage("..impl.node..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..impl.redis..", "..impl.strategy..", "..impl.socket..")
        .check(MAIN);
  }

  @Test
  void theLedgerDoesNoInputOrOutput() {
    noClasses()
        .that()
        .resideInAPackage("..testbed.ledger..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.io..", "java.nio..", "java.net..")
        .check(MAIN);
  }
}
