package dev.queryarena.engine.h2;

import java.io.IOException;
import java.util.Set;
import org.h2.api.ErrorCode;
import org.h2.expression.analysis.WindowFrameUnits;
import org.h2.index.Cursor;
import org.h2.message.DbException;
import org.h2.result.ResultTarget;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Counts the rows that H2 visits, and cancels a query at its limit.
 *
 * <p>H2's own scanCount starts afresh with each run of a subquery, and it has no hook for a true
 * one. So the worker adds a call to the few methods that move to a next row, before H2 loads them.
 */
final class H2WorkCounter {
  private H2WorkCounter() {}

  /** Public to the JVM, since H2's classes call it. Only the worker's one thread does. */
  @SuppressWarnings("EffectivelyPrivate")
  public static final class Tally {
    private static long rows;
    private static long limit = Long.MAX_VALUE;

    private Tally() {}

    public static void visit() {
      if (++rows > limit) {
        throw DbException.get(ErrorCode.STATEMENT_WAS_CANCELED);
      }
    }
  }

  static void start(long limit) {
    Tally.rows = 0;
    Tally.limit = limit;
  }

  static long stop() {
    Tally.limit = Long.MAX_VALUE;
    return Tally.rows;
  }

  static void install() throws IOException, IllegalAccessException {
    // Each step of a scan or an index probe, over tables, subqueries and functions alike.
    count(Cursor.class, "IndexCursor", Set.of("next"));
    // Each row stored for, or read from, a sort, DISTINCT, set operation or subquery.
    count(ResultTarget.class, "LocalResult", Set.of("addRow", "next"));
    // Each row of a window's frame.
    count(WindowFrameUnits.class, "WindowFrame$PlainItr", Set.of("next"));
    count(WindowFrameUnits.class, "WindowFrame$PlainReverseItr", Set.of("next"));
  }

  private static void count(Class<?> neighbour, String className, Set<String> methods)
      throws IOException, IllegalAccessException {
    H2Bytecode.edit(
        neighbour,
        className,
        methods.size(),
        (name, next, edited) -> methods.contains(name) ? counting(next, edited) : next);
  }

  private static MethodVisitor counting(MethodVisitor next, Runnable edited) {
    return new MethodVisitor(Opcodes.ASM9, next) {
      @Override
      public void visitCode() {
        super.visitCode();
        edited.run();
        visitMethodInsn(
            Opcodes.INVOKESTATIC, Type.getInternalName(Tally.class), "visit", "()V", false);
      }
    };
  }
}
