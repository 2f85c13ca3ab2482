package dev.fanoutbench.experiments.api;

import java.nio.file.Path;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Injects a {@link FanoutBench} parameter into a JUnit 5 test. It reads two JUnit configuration
 * parameters, which can be set as system properties:
 *
 * <ul>
 *   <li>{@code fanoutbench.results}: the folder for results, by default {@code
 *       target/fanout-bench}. Each test gets a subfolder named after its class and method.
 *   <li>{@code fanoutbench.redis}: the Redis to use, as in {@link FanoutBench#withRedis}.
 * </ul>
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
