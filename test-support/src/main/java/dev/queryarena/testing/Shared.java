package dev.queryarena.testing;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * The engines that the tests of a module share: {@code Shared.postgres(Engines::postgres)}. The
 * first caller starts one, closing it does nothing, and it ends with the JVM. A test that stops its
 * server or changes its settings starts one of its own.
 *
 * <p>The caller says how to start the engine because this module lies above the one that has them.
 */
public final class Shared {
  private static final Map<String, AutoCloseable> STARTED = new ConcurrentHashMap<>();

  private Shared() {}

  public static <T extends AutoCloseable> T postgres(Supplier<T> start) {
    return once("postgres", start);
  }

  public static <T extends AutoCloseable> T h2(Supplier<T> start) {
    return once("h2", start);
  }

  @SuppressWarnings("unchecked") // The proxy has every interface of what was started.
  private static <T extends AutoCloseable> T once(String name, Supplier<T> start) {
    return (T) STARTED.computeIfAbsent(name, unused -> neverClosing(start.get()));
  }

  private static AutoCloseable neverClosing(AutoCloseable engine) {
    return (AutoCloseable)
        Proxy.newProxyInstance(
            engine.getClass().getClassLoader(),
            engine.getClass().getInterfaces(),
            (proxy, method, arguments) -> {
              try {
                return method.getName().equals("close") ? null : method.invoke(engine, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }
}
