package dev.queryarena.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.queryarena.sql.syntax.FromItem;
import dev.queryarena.sql.syntax.Term;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  /** The root packages of each module, in the order in which modules may depend on each other. */
  private static final List<List<String>> MODULES =
      List.of(
          List.of("schema", "sql", "ddl"),
          List.of("io", "engine", "env"),
          List.of("graders"),
          List.of("datasets"),
          List.of("agents"),
          List.of("reports"),
          List.of("commands"),
          List.of("benchmarks"),
          List.of("server", "advisor", "learning"),
          List.of("cli"));

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .withImportOption(location -> !location.contains("jmh_generated"))
          .importPackages("dev.queryarena");

  @Test
  void aModuleDependsOnlyOnThoseBeforeIt() {
    for (int i = 1; i < MODULES.size(); i++) {
      noClasses()
          .that()
          .resideInAnyPackage(packages(MODULES.subList(0, i)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(MODULES.subList(i, MODULES.size())))
          .check(CLASSES);
    }
  }

  @Test
  void everyPackageBelongsToAModule() {
    noClasses()
        .that()
        .resideOutsideOfPackages("dev.queryarena", "dev.queryarena.testing")
        .should()
        .resideOutsideOfPackages(packages(MODULES))
        .check(CLASSES);
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("dev.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void onlyTheModuleSqlReadsSyntaxTrees() {
    noClasses()
        .that()
        .resideOutsideOfPackages(packages(MODULES.subList(0, 1)))
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Term.class, FromItem.class)
        .check(CLASSES);
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAPackage("net.sf.jsqlparser..")
        .check(CLASSES);
  }

  @Test
  void noClassNameOccursTwice() {
    assertThat(
            CLASSES.stream()
                .filter(
                    type -> type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
                .map(type -> type.getSimpleName()))
        .doesNotHaveDuplicates();
  }

  private static String[] packages(List<List<String>> modules) {
    return modules.stream()
        .flatMap(List::stream)
        .map(root -> "dev.queryarena." + root + "..")
        .toArray(String[]::new);
  }
}
