package dev.queryarena.env.rewrite;

/**
 * Lets an agent look at a task on an engine. Equal calls give equal answers, and none depends on
 * the reference query, the hidden suite or private rows. Thread-safe.
 */
public interface Workbench {
  /** For a game with no engine to look at: observations have no plan, and every tool fails. */
  Workbench NONE =
      new Workbench() {
        @Override
        public TaskProfile profile(RewriteTask task) {
          return TaskProfile.NONE;
        }

        @Override
        public ToolOutput use(RewriteTool tool, RewriteTask task, String sql) {
          return ToolOutput.failure("this environment was made without a workbench");
        }
      };

  TaskProfile profile(RewriteTask task);

  /**
   * What is wrong with the query is an output, never an exception.
   *
   * @throws dev.queryarena.HarnessFault if the engine fails
   */
  ToolOutput use(RewriteTool tool, RewriteTask task, String sql);
}
