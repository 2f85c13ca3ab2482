package dev.fanoutbench.infra.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;

class ContainerDeploymentTest {
  @Test
  void settingsBecomeArguments() {
    assertThat(ContainerDeployment.arguments(Map.of("save", "2 1")))
        .containsSequence("--save", "2", "1")
        .containsSequence("--maxmemory", "512mb");
  }

  @Test
  void anEngineWhosePortsAreNotOnLoopbackIsRefused() {
    assertThatCode(() -> ContainerDeployment.requireLocal("localhost")).doesNotThrowAnyException();
    assertThatThrownBy(() -> ContainerDeployment.requireLocal("192.0.2.1"))
        .hasMessageStartingWith("containers run at 192.0.2.1");
  }
}
