// In the bundles this stands in for undici, through "paths" in tsconfig.json. The @actions packages import it whether
// or not a request is ever made, and loading it takes a seventh of a short run.
const undici = () => require('../node_modules/undici/index.js');

module.exports = {
  get fetch() {
    return undici().fetch;
  },
  get ProxyAgent() {
    return undici().ProxyAgent;
  },
};
