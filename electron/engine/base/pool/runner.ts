/**
 * Everything that can run in the pool: objects of functions `(input, report) => result`. Each module of tasks adds
 * itself here, so that the pool imports none of them.
 */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface TaskModules {}
export type TaskModule = keyof TaskModules;

type InputOf<Task> = Task extends (input: infer Input, report: never) => unknown ? Input : never;
type ProgressOf<Task> = Task extends (input: never, report: (progress: infer Progress) => void) => unknown
  ? Progress
  : never;
type ResultOf<Task> = Task extends (...args: never[]) => infer Result ? Awaited<Result> : never;

/** Runs heavy work, wherever its host wants it run. Inputs and results must survive structured cloning. */
export interface Runner {
  /** How many tasks run at once. Results must never depend on it. */
  readonly threads: number;
  run<Module extends TaskModule, Name extends keyof TaskModules[Module] & string>(
    module: Module,
    name: Name,
    input: InputOf<TaskModules[Module][Name]>,
    onProgress?: (progress: ProgressOf<TaskModules[Module][Name]>) => void,
  ): Promise<ResultOf<TaskModules[Module][Name]>>;
}

export type UntypedRun = (
  module: TaskModule,
  name: string,
  input: unknown,
  onProgress?: (progress: unknown) => void,
) => Promise<unknown>;

/** A runner that starts nothing new once the signal is given. */
export function until(signal: AbortSignal, runner: Runner): Runner {
  const run: UntypedRun = async (...args) => {
    signal.throwIfAborted();
    return (runner.run as UntypedRun)(...args);
  };
  return { threads: runner.threads, run: run as Runner['run'] };
}
