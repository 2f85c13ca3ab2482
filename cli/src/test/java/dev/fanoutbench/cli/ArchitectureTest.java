package dev.fanoutbench.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final String ROOT = "dev.fanoutbench.";
  private static final List<String> MODULES =
      List.of(
          "support",
          "redis",
          "infra",
          "impl",
          "workers",
          "checker",
          "reports",
          "testbed",
          "loadgen",
          "chaos",
          "experiments",
          "bench",
          "cli");
  private static final JavaClasses MAIN =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("-tests.jar"))
          .importPackages("dev.fanoutbench");

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          support,     ''
          redis,       support
          infra,       support redis
          impl,        support redis
          workers,     support redis impl
          checker,     ''
          reports,     checker
          testbed,     support redis infra impl workers checker reports
          loadgen,     support redis infra impl checker reports testbed
          chaos,       support redis infra impl workers checker reports testbed loadgen
          experiments, support redis infra impl workers checker reports testbed loadgen chaos
          bench,       support redis infra impl workers checker reports testbed loadgen
          """)
  void aModuleDependsOnlyOnThoseBelowIt(String module, String allowed) {
    List<String> mayUse = List.of((allowed + " " + module).split(" ", -1));
    noClasses()
        .that()
        .resideInAPackage(ROOT + module + "..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            packages(
                MODULES.stream()
                    .filter(other -> !mayUse.contains(other))
                    .map(other -> other + "..")))
        .check(MAIN);
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching(ROOT + "(**)").should().beFreeOfCycles().check(MAIN);
  }

  /**
   * Checks the exported packages. Any package that is not listed is internal, including a new one.
   */
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          redis,       redis redis.driver redis.stream
          impl,        impl.api impl.format impl.process
          workers,     workers.api workers.command workers.sqlite workers.stream workers.tools
          reports,     reports.files reports.gate reports.render reports.result reports.stats reports.view
          loadgen,     loadgen.client loadgen.protocol loadgen.publish loadgen.run loadgen.shard loadgen.target
          chaos,       chaos.config chaos.run chaos.scenario chaos.settings chaos.target
          """)
  void otherModulesUseOnlyTheExportedPackages(String module, String exported) {
    noClasses()
        .that()
        .resideOutsideOfPackage(ROOT + module + "..")
        // The benchmark of the node's core has that internal package as its subject.
        .and()
        .haveNameNotMatching(ROOT + "bench\\.Core(Benchmark|Loop).*")
        .should()
        .dependOnClassesThat(
            resideInAPackage(ROOT + module + "..")
                .and(resideOutsideOfPackages(packages(words(exported)))))
        .check(MAIN);
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          io.lettuce..,         redis.lettuce
          redis.clients..,      redis.jedis
          org.java_websocket.., impl.socket.javawebsocket
          io.netty..,           support.netty redis.lettuce infra.network impl.socket.netty loadgen..
          org.testcontainers.., infra.redis
          org.openjdk.jmh..,    bench..
          org.yaml..,           chaos.config
          org.sqlite..,         workers.sqlite
          picocli..,            support.command impl.process workers.command cli
          """)
  void aLibraryStaysInItsOwnPackages(String library, String homes) {
    noClasses()
        .that()
        .resideOutsideOfPackages(packages(words(homes)))
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(MAIN);
  }

  @Test
  void theNodesCoreKnowsNeitherRedisNorSockets() {
    noClasses()
        .that()
        .resideInAPackage(ROOT + "impl.core")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(packages(words("redis.. impl.strategy.. impl.socket..")))
        .check(MAIN);
  }

  @Test
  void theCheckerDoesNoInputOrOutput() {
    noClasses()
        .that()
        .resideInAPackage(ROOT + "checker..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.io..", "java.nio.file..", "java.nio.channels..", "java.net..")
        .check(MAIN);
  }

  private static Stream<String> words(String text) {
    return Stream.of(text.split(" ", -1));
  }

  private static String[] packages(Stream<String> names) {
    return names.map(name -> ROOT + name).toArray(String[]::new);
  }
}
