import * as treeSitter from 'web-tree-sitter';
export = treeSitter;
