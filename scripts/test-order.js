import Sequencer from '@jest/test-sequencer';

/** With no timings yet, as on a fresh machine, jest goes by file size and would start the longest tests last. */
export default class SimulationsFirst extends Sequencer {
  async sort(tests) {
    const isSimulation = ({ path }) => Number(path.includes('/test/simulation/'));
    return (await super.sort(tests)).toSorted((a, b) => isSimulation(b) - isSimulation(a));
  }
}
