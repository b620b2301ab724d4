// Runs on a thread of its own, because a loop that never ends lets no timer fire on the thread that it holds.
import { writeSync } from 'node:fs';
import { Session } from 'node:inspector';
import { parentPort, workerData } from 'node:worker_threads';

const { name, seed, mostSeconds, mostBytes } = workerData;
/** Processor time, so that a busy machine fails no run. */
const seconds = () => process.cpuUsage().user / 1e6;
let run;

const watching = setInterval(() => {
  const now = { seed: Atomics.load(seed, 0), seconds: seconds(), bytes: process.memoryUsage.rss() };
  if (now.seed !== run?.seed) run = now;
  if (now.seconds - run.seconds > mostSeconds) stop(`ran for over ${mostSeconds} s`);
  else if (now.bytes - run.bytes > mostBytes) stop(`took over ${mostBytes / 2 ** 20} MiB`);
}, 50);

/** Says where the run is, and ends the test's process, which is the only way to end the run. */
function stop(fault) {
  clearInterval(watching);
  writeSync(2, `\nFuzzing ${name}: seed ${run.seed} ${fault}\n`);
  const end = () => process.kill(process.pid, 'SIGKILL');
  const session = new Session();
  session.connectToMainThread();
  session.on('Debugger.paused', ({ params }) => {
    writeSync(
      2,
      `  in ${params.callFrames
        .map((frame) => frame.functionName || '?')
        .slice(0, 12)
        .join(' < ')}\n`,
    );
    end();
  });
  session.post('Debugger.enable');
  session.post('Debugger.pause');
  setTimeout(end, 5000);
}

parentPort.postMessage('watching');
