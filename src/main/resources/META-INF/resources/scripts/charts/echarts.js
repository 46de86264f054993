// The version is that of org.mvnpm:echarts in pom.xml.
export { color, getInstanceByDom, init } from '/_static/echarts/6.0.0/dist/echarts.esm.min.js';
