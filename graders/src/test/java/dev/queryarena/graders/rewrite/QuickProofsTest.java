package dev.queryarena.graders.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Query;
import org.junit.jupiter.api.Test;

final class QuickProofsTest {
  private static final Schema SCHEMA =
      SchemaReader.read("CREATE TABLE sales (id INT PRIMARY KEY, amount INT)");
  private static final Query SLOW = Query.parse("SELECT DISTINCT id FROM sales WHERE amount > 5");
  private static final Query RIGHT = Query.parse("SELECT id FROM sales WHERE amount >= 6");
  private static final Query WRONG = Query.parse("SELECT id FROM sales WHERE amount >= 5");

  @Test
  void anAnswerLikeTheReferenceIsProvedOnlyIfThatIs() {
    assertThat(new QuickProofs(SCHEMA, SLOW, RIGHT).prove(RIGHT)).isTrue();
    assertThat(new QuickProofs(SCHEMA, SLOW, RIGHT).prove(WRONG)).isFalse();
    assertThat(new QuickProofs(SCHEMA, SLOW, WRONG).prove(WRONG)).isFalse();
  }

  @Test
  void aBadOrMissingReferenceCostsNoProof() {
    assertThat(new QuickProofs(SCHEMA, SLOW, WRONG).prove(RIGHT)).isTrue();
    assertThat(new QuickProofs(SCHEMA, SLOW, null).prove(RIGHT)).isTrue();
  }
}
