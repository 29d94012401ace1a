/** The bundler gives these files as text. */
declare module "*.glsl" {
    const source: string;
    export default source;
}
