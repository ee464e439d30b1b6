package dev.queryarena.engine.h2;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Edits H2's bytecode inside the worker, where H2 offers no hook. */
final class H2Bytecode {
  /** Wraps a method's writer. It must not need a deeper stack. */
  interface Editor {
    /** Runs {@code edited} once for each place that it changes. */
    MethodVisitor wrap(String method, MethodVisitor next, Runnable edited);
  }

  private H2Bytecode() {}

  /**
   * Makes a class call the target's static methods in place of those that have these names. An
   * object that was called becomes the first argument.
   */
  static void redirect(
      Class<?> neighbour, String className, Set<String> callees, Class<?> target, int calls)
      throws IOException, IllegalAccessException {
    edit(
        neighbour,
        className,
        calls,
        (method, next, edited) ->
            new MethodVisitor(Opcodes.ASM9, next) {
              @Override
              public void visitMethodInsn(
                  int opcode, String owner, String name, String descriptor, boolean isInterface) {
                if (!callees.contains(name)) {
                  super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
                  return;
                }
                edited.run();
                String receiver = opcode == Opcodes.INVOKESTATIC ? "" : "L" + owner + ";";
                super.visitMethodInsn(
                    Opcodes.INVOKESTATIC,
                    Type.getInternalName(target),
                    name,
                    "(" + receiver + descriptor.substring(1),
                    false);
              }
            });
  }

  /**
   * Defines an edited class. H2 must not have loaded it yet.
   *
   * @param neighbour another class of the same package
   * @param places how many the editor must change
   * @throws LinkageError if this H2 is not built as the edit expects
   */
  static void edit(Class<?> neighbour, String className, int places, Editor editor)
      throws IOException, IllegalAccessException {
    try (InputStream original = neighbour.getResourceAsStream(className + ".class")) {
      if (original == null) {
        throw new LinkageError("it has no class " + className);
      }
      AtomicInteger edited = new AtomicInteger();
      ClassReader reader = new ClassReader(original);
      ClassWriter writer = new ClassWriter(reader, 0);
      reader.accept(
          new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(
                int access, String name, String descriptor, String signature, String[] thrown) {
              MethodVisitor next = super.visitMethod(access, name, descriptor, signature, thrown);
              return (access & Opcodes.ACC_BRIDGE) == 0
                  ? editor.wrap(name, next, edited::incrementAndGet)
                  : next;
            }
          },
          0);
      if (edited.get() != places) {
        throw new LinkageError(
            "its class %s has %d places to edit, not %d"
                .formatted(className, edited.get(), places));
      }
      MethodHandles.privateLookupIn(neighbour, MethodHandles.lookup())
          .defineClass(writer.toByteArray());
    }
  }
}
