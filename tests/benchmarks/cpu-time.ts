import { readFileSync } from 'node:fs';

/** The CPU seconds of a process, on Linux. Unlike the clock, they mean something on a busy machine. */
function cpuOf(pid: number): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11);
  return (Number(user) + Number(system)) / 100;
}

export async function secondsOf(pid: number, work: () => Promise<unknown>) {
  const [start, cpu] = [performance.now(), cpuOf(pid)];
  await work();
  return { wall: (performance.now() - start) / 1000, cpu: cpuOf(pid) - cpu };
}
