interface Window {
  viewer?: import('./types.js').Viewer;
}
