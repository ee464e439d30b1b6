package dev.queryarena.engine.h2;

import java.io.IOException;
import java.util.SplittableRandom;
import org.h2.command.query.QueryOrderBy;
import org.h2.engine.SessionLocal;
import org.h2.util.Permutations;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Takes luck and timing out of H2's choices, so that results and counted work repeat. */
final class H2Determinism {
  private H2Determinism() {}

  /** Public to the JVM, since H2's classes call these in place of their namesakes. */
  @SuppressWarnings("EffectivelyPrivate")
  public static final class Steady {
    private Steady() {}

    public static int randomInt(int bound) {
      return new SplittableRandom(bound).nextInt(bound);
    }

    public static long nanoTime() {
      return 0;
    }
  }

  static void install() throws IOException, IllegalAccessException {
    // Random pivots decide which tied rows a LIMIT or OFFSET keeps, and in which order.
    redirect(Permutations.class, "Utils", "randomInt", 1);
    // The search for a join order ends early on a slow machine. It has a bound of its own too.
    redirect(QueryOrderBy.class, "Optimizer", "nanoTime", 2);
  }

  /** ANY_VALUE draws from the session's generator. */
  static void reseed(SessionLocal session) {
    session.getRandom().setSeed(0);
  }

  private static void redirect(Class<?> neighbour, String className, String callee, int calls)
      throws IOException, IllegalAccessException {
    H2Bytecode.edit(
        neighbour,
        className,
        calls,
        (method, next, edited) ->
            new MethodVisitor(Opcodes.ASM9, next) {
              @Override
              public void visitMethodInsn(
                  int opcode, String owner, String name, String descriptor, boolean isInterface) {
                String target = owner;
                if (name.equals(callee)) {
                  target = Type.getInternalName(Steady.class);
                  edited.run();
                }
                super.visitMethodInsn(opcode, target, name, descriptor, isInterface);
              }
            });
  }
}
