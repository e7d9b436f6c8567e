// The package's ES module build needs `createRequire`, which does not survive bundling.
module.exports = require('web-tree-sitter');
