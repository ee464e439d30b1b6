package dev.queryarena.learning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.queryarena.InputException;
import dev.queryarena.commands.train.Algorithm;
import dev.queryarena.commands.train.Trainer.Recipe;
import dev.queryarena.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SettingsTest {
  @Test
  void logCostsAddUpAsRowsDo() {
    Settings settings = new Preset(new Recipe(Algorithm.DQN, "tuned", Map.of())).as(Settings.class);

    assertThat(settings.backUp(-Math.log1p(3), -Math.log1p(5)))
        .isCloseTo(-Math.log1p(8), within(1e-12));
    assertThat(settings.backUp(0, 1000)).isFinite();
    assertThat(settings.backUp(-1000, 0)).isFinite();
  }

  @Test
  void takesSettingsAsPeopleTypeThem() {
    Map<String, String> typed =
        Map.of("Steps", "2_000_000", "critic-layers", "64, 32", "games", "1e2");
    Settings settings = new Preset(new Recipe(Algorithm.SAC, "Upstream", typed)).as(Settings.class);

    assertThat(settings.steps()).isEqualTo(2_000_000);
    assertThat(settings.games()).isEqualTo(100);
    assertThat(settings.criticLayers()).containsExactly(64, 32);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          PPO | prioritized_replay | true | ppo has no setting 'prioritized_replay'
          DQN | steps              | many | steps cannot be 'many'
          DQN | steps              | 1.5  | steps cannot be '1.5'
          DQN | steps              | 0    | steps must be from 1 to
          DQN | learning_rate      | NaN  | learning_rate must be from 0 to 1
          DQN | log_costs          | 7    | log_costs cannot be '7'
          DQN | select_by          | luck | select_by cannot be 'luck'
          SAC | actor_layers       | 8,x  | actor_layers cannot be '8,x'
          TD3 | actor_delay        | ""   | actor_delay needs a value
          """)
  void refusesABadSetting(Algorithm algorithm, String name, String value, String message) {
    Recipe recipe = new Recipe(algorithm, "tuned", Map.of(name, value));

    assertThatThrownBy(() -> new DeepTrainer().settings(recipe))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @EnumSource
  void theManualExplainsEverySetting(Algorithm algorithm) throws IOException {
    String manual = Files.readString(Prerequisites.checkout().resolve("docs/learning.md"));

    assertThat(new DeepTrainer().settings(new Recipe(algorithm, "tuned", Map.of())).keySet())
        .allSatisfy(name -> assertThat(manual).contains("`" + name + "`"));
  }
}
