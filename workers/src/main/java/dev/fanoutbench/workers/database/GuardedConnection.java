package dev.fanoutbench.workers.database;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import org.jspecify.annotations.Nullable;

/**
 * Wraps the connection that an effect gets, so that the effect cannot end the transaction early:
 * {@code commit}, {@code setAutoCommit} and {@code close} do nothing, and {@code rollback} is
 * recorded.
 */
public final class GuardedConnection implements InvocationHandler {
  private final Connection connection;
  private volatile boolean rolledBack;

  public GuardedConnection(Connection connection) {
    this.connection = connection;
  }

  public Connection proxy() {
    return (Connection)
        Proxy.newProxyInstance(
            GuardedConnection.class.getClassLoader(), new Class<?>[] {Connection.class}, this);
  }

  public boolean rolledBack() {
    return rolledBack;
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    rolledBack |= method.getName().equals("rollback") && method.getParameterCount() == 0;
    try {
      return switch (method.getName()) {
        case "commit", "setAutoCommit", "close" -> null;
        case "equals" -> proxy == arguments[0];
        default -> method.invoke(connection, arguments);
      };
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
  }
}
