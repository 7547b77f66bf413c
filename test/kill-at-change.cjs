// Preloaded into the command, which it kills just after its nth change to the disk within a folder.
const fs = require('node:fs/promises');

const { KILL_IN: folder, KILL_AT: count } = process.env;
let left = Number(count);

for (const name of ['chmod', 'mkdir', 'open', 'rename', 'rmdir', 'symlink', 'unlink']) {
  const real = fs[name];
  fs[name] = async (...args) => {
    const result = await real(...args);
    const isChange = args[1] !== 'r' && args.some((arg) => String(arg).startsWith(folder));
    if (isChange && --left === 0) process.kill(process.pid, 'SIGKILL');
    return result;
  };
}
