package dev.fanoutbench.experiments.api;

import java.nio.file.Path;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives a JUnit 5 test its {@link FanoutBench} parameter. Results go to a folder of the test's name
 * within {@code fanoutbench.results}, by default {@code target/fanout-bench}; {@code
 * fanoutbench.redis} is as {@code --redis}. Both are JUnit configuration parameters, which system
 * properties set.
 */
public final class FanoutBenchExtension implements ParameterResolver {
  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext test) {
    return parameter.getParameter().getType() == FanoutBench.class;
  }

  @Override
  public FanoutBench resolveParameter(ParameterContext parameter, ExtensionContext test) {
    FanoutBench bench =
        FanoutBench.savingTo(
            Path.of(
                test.getConfigurationParameter("fanoutbench.results").orElse("target/fanout-bench"),
                test.getRequiredTestClass().getSimpleName(),
                test.getTestMethod().map(java.lang.reflect.Method::getName).orElse("")));
    return test.getConfigurationParameter("fanoutbench.redis").map(bench::withRedis).orElse(bench);
  }
}
