// Builds and joins Unity terrains from a folder that `thalweg export --to unity` wrote.
// Keep one copy in an Editor folder, and choose Tools > Thalweg > Import Terrain...
using System;
using System.Collections.Generic;
using System.IO;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Thalweg
{
    public static class ThalwegImporter
    {
        const string Format = "thalweg-unity";
        const int Version = 1;
        const int InstanceBytes = 24;
        const string Title = "Import Thalweg terrain";
        // Unity keeps a height in 32766 steps, so a smaller change than this is not the user's.
        const float Rounding = 1.5f / 32766;

        // The fields are named as in import.json, and JsonUtility fills them.
#pragma warning disable 0649
        [Serializable]
        class Settings
        {
            public string format;
            public int version;
            public string level;
            public string asset_folder;
            public int heightmap_resolution;
            public int alphamap_resolution;
            public float[] size;
            public float[] spawn;
            public Layer[] layers;
            public Tile[] tiles;
            public Scatter scatter;
        }

        [Serializable]
        class Scatter
        {
            public string file;
            public int count;
            public Kind[] kinds;
        }

        [Serializable]
        class Kind
        {
            public string name;
            public float width_m;
            public float height_m;
            public float stem;
            public int[] colour;
        }

        [Serializable]
        class Layer
        {
            public string name;
            public string asset;
            public int[] colour;
        }

        [Serializable]
        class Tile
        {
            public int x;
            public int z;
            public float[] position;
            public string heights;
            public string[] splats;
        }
#pragma warning restore 0649

        [MenuItem("Tools/Thalweg/Import Terrain...")]
        public static void ChooseAndImport()
        {
            string path = EditorUtility.OpenFilePanel("Open the export's import.json", "", "json");
            if (string.IsNullOrEmpty(path)) return;
            try
            {
                Selection.activeGameObject = Import(path);
            }
            catch (InvalidDataException fault)
            {
                EditorUtility.DisplayDialog(Title, fault.Message, "OK");
            }
        }

        /// <summary>
        /// Makes the terrains of an import.json in the open scene, or updates those of an earlier import, and
        /// returns their parent. Sculpting is carried over. If it cannot be, or a file is missing or has the wrong
        /// length, it throws InvalidDataException and changes nothing.
        /// </summary>
        public static GameObject Import(string jsonPath)
        {
            string folder = Path.GetDirectoryName(Path.GetFullPath(jsonPath));
            Settings settings = ReadSettings(jsonPath);
            CheckFiles(settings, folder);
            Dictionary<Vector2Int, List<TreeInstance>> scattered = ReadScatter(settings, folder);

            string assets = MakeFolder(MakeFolder("Assets", "Thalweg"), settings.asset_folder);
            string generated = MakeFolder(assets, "Generated");
            CheckSculptingFits(settings, assets, generated);
            Dictionary<string, Terrain> earlier = FindTerrains(assets);
            GameObject root = FindRoot(earlier.Values) ?? new GameObject(settings.level);
            var joined = new Dictionary<Vector2Int, Terrain>();
            try
            {
                TerrainLayer[] layers = Array.ConvertAll(settings.layers, layer => FindOrMakeLayer(layer, assets));
                GameObject[] prefabs = scattered.Count == 0
                    ? new GameObject[0]
                    : Array.ConvertAll(settings.scatter.kinds, kind => FindOrMakePrefab(kind, assets));
                foreach (Tile tile in settings.tiles)
                {
                    string name = NameOf(tile);
                    EditorUtility.DisplayProgressBar(Title, name, (float)joined.Count / settings.tiles.Length);
                    string path = assets + "/" + name + ".asset";
                    string last = generated + "/" + name + ".bytes";
                    TerrainData data = AssetDatabase.LoadAssetAtPath<TerrainData>(path);
                    float[,] sculpting = FindSculpting(data, last);
                    if (data == null) data = MakeData(path);
                    SetHeights(data, settings, Path.Combine(folder, tile.heights), sculpting);
                    EditorUtility.SetDirty(data);
                    File.Copy(Path.Combine(folder, tile.heights), last, true);
                    SetLayers(data, settings, layers, Array.ConvertAll(tile.splats, file => Path.Combine(folder, file)));

                    List<TreeInstance> trees;
                    scattered.TryGetValue(new Vector2Int(tile.x, tile.z), out trees);
                    SetTrees(data, assets, prefabs, trees ?? new List<TreeInstance>());

                    Terrain terrain;
                    if (!earlier.TryGetValue(path, out terrain)) terrain = MakeTerrain(data, name, root);
                    earlier.Remove(path);
                    terrain.transform.localPosition = ToVector(tile.position);
                    terrain.gameObject.SetActive(true);
                    joined[new Vector2Int(tile.x, tile.z)] = terrain;
                }
            }
            finally
            {
                // Even after a failure, so that the terrains agree with their copies in Generated.
                AssetDatabase.SaveAssets();
                EditorUtility.ClearProgressBar();
            }

            // A smaller export leaves terrains over. They may hold the user's trees, so they are only turned off.
            foreach (Terrain spare in earlier.Values) spare.gameObject.SetActive(false);
            Join(joined);
            PlaceSpawn(settings, root);
            EditorSceneManager.MarkSceneDirty(root.scene);
            return root;
        }

        static Settings ReadSettings(string path)
        {
            Settings settings = null;
            try
            {
                if (File.Exists(path)) settings = JsonUtility.FromJson<Settings>(File.ReadAllText(path));
            }
            catch (ArgumentException)
            {
                // It is not JSON, which the message below covers.
            }
            if (settings == null || settings.format != Format)
                throw new InvalidDataException(path + " is not the import.json of a Thalweg export for Unity.");
            if (settings.version != Version)
                throw new InvalidDataException(path + " needs the ThalwegImporter.cs in its own Editor folder.");
            return settings;
        }

        static void CheckFiles(Settings settings, string folder)
        {
            long length = 2L * settings.heightmap_resolution * settings.heightmap_resolution;
            foreach (Tile tile in settings.tiles)
            {
                var heights = new FileInfo(Path.Combine(folder, tile.heights));
                if (!heights.Exists || heights.Length != length) throw Damaged(heights.FullName);
                foreach (string splat in tile.splats)
                {
                    if (!File.Exists(Path.Combine(folder, splat))) throw Damaged(Path.Combine(folder, splat));
                }
            }
        }

        static InvalidDataException Damaged(string path)
        {
            return new InvalidDataException(path + " is missing or damaged. Export again.");
        }

        static string NameOf(Tile tile)
        {
            return "Terrain_x" + tile.x + "_z" + tile.z;
        }

        static string MakeFolder(string parent, string name)
        {
            string path = parent + "/" + name;
            if (!AssetDatabase.IsValidFolder(path)) AssetDatabase.CreateFolder(parent, name);
            return path;
        }

        // By the paths of their data, so that the user may rename and move them.
        static Dictionary<string, Terrain> FindTerrains(string assets)
        {
            var found = new Dictionary<string, Terrain>();
            for (int i = 0; i < SceneManager.sceneCount; i++)
            {
                Scene scene = SceneManager.GetSceneAt(i);
                if (!scene.isLoaded) continue;
                foreach (GameObject top in scene.GetRootGameObjects())
                {
                    foreach (Terrain terrain in top.GetComponentsInChildren<Terrain>(true))
                    {
                        string path = AssetDatabase.GetAssetPath(terrain.terrainData);
                        if (path.StartsWith(assets + "/Terrain_x", StringComparison.Ordinal)) found[path] = terrain;
                    }
                }
            }
            return found;
        }

        static GameObject FindRoot(IEnumerable<Terrain> terrains)
        {
            foreach (Terrain terrain in terrains)
            {
                if (terrain.transform.parent != null) return terrain.transform.parent.gameObject;
            }
            return null;
        }

        // A new layer gets a plain colour. One that exists is the user's, and stays as it is.
        static TerrainLayer FindOrMakeLayer(Layer layer, string assets)
        {
            string path = MakeFolder(assets, "Layers") + "/" + layer.asset;
            var found = AssetDatabase.LoadAssetAtPath<TerrainLayer>(path + ".terrainlayer");
            if (found != null) return found;

            // Terrain shaders read alpha as smoothness.
            var colour = new Color32((byte)layer.colour[0], (byte)layer.colour[1], (byte)layer.colour[2], 0);
            var texture = new Texture2D(2, 2, TextureFormat.RGBA32, false);
            texture.SetPixels32(new[] { colour, colour, colour, colour });
            texture.Apply();
            AssetDatabase.CreateAsset(texture, path + ".asset");
            var made = new TerrainLayer { diffuseTexture = texture, tileSize = new Vector2(8, 8) };
            AssetDatabase.CreateAsset(made, path + ".terrainlayer");
            return made;
        }

        // It must be an asset before it is painted, or its splat textures are not saved.
        static TerrainData MakeData(string path)
        {
            var data = new TerrainData();
            AssetDatabase.CreateAsset(data, path);
            return data;
        }

        // From 0 to 1, by [z, x].
        static float[,] ReadHeights(string file, int side)
        {
            byte[] bytes = File.ReadAllBytes(file);
            var heights = new float[side, side];
            for (int z = 0, at = 0; z < side; z++)
            {
                for (int x = 0; x < side; x++, at += 2) heights[z, x] = (bytes[at] | bytes[at + 1] << 8) / 65535f;
            }
            return heights;
        }

        // The metres by which the user has moved each sample since the import of `last`. Null if none has moved.
        static float[,] FindSculpting(TerrainData data, string last)
        {
            if (data == null || !File.Exists(last)) return null;
            int side = data.heightmapResolution;
            if (new FileInfo(last).Length != 2L * side * side) throw CannotKeepSculpting(last);
            float[,] imported = ReadHeights(last, side), moved = data.GetHeights(0, 0, side, side);
            float rangeM = data.size.y;
            bool any = false;
            for (int z = 0; z < side; z++)
            {
                for (int x = 0; x < side; x++)
                {
                    float change = moved[z, x] - imported[z, x];
                    bool sculpted = Math.Abs(change) > Rounding;
                    moved[z, x] = sculpted ? change * rangeM : 0;
                    any |= sculpted;
                }
            }
            return any ? moved : null;
        }

        static void CheckSculptingFits(Settings settings, string assets, string generated)
        {
            foreach (Tile tile in settings.tiles)
            {
                var data = AssetDatabase.LoadAssetAtPath<TerrainData>(assets + "/" + NameOf(tile) + ".asset");
                if (data == null) continue;
                bool fits = data.heightmapResolution == settings.heightmap_resolution &&
                            Math.Abs(data.size.x / settings.size[0] - 1) < 1e-5 &&
                            Math.Abs(data.size.z / settings.size[2] - 1) < 1e-5;
                string last = generated + "/" + NameOf(tile) + ".bytes";
                if (!fits && FindSculpting(data, last) != null) throw CannotKeepSculpting(last);
            }
        }

        static InvalidDataException CannotKeepSculpting(string last)
        {
            return new InvalidDataException(
                Path.GetFileNameWithoutExtension(last) + " has been edited, and this export has another size, so the " +
                "edits cannot be kept. Export at the earlier size, or delete " + Path.GetDirectoryName(last) +
                " to discard them.");
        }

        static void SetHeights(TerrainData data, Settings settings, string file, float[,] sculpting)
        {
            int side = settings.heightmap_resolution;
            float[,] heights = ReadHeights(file, side);
            for (int z = 0; sculpting != null && z < side; z++)
            {
                for (int x = 0; x < side; x++)
                    heights[z, x] = Math.Min(1, Math.Max(0, heights[z, x] + sculpting[z, x] / settings.size[1]));
            }
            // A new resolution changes the size, so it comes first.
            if (data.heightmapResolution != side) data.heightmapResolution = side;
            data.size = ToVector(settings.size);
            data.SetHeights(0, 0, heights);
        }

        static void SetLayers(TerrainData data, Settings settings, TerrainLayer[] layers, string[] files)
        {
            if (layers.Length == 0) return;
            int side = settings.alphamap_resolution;
            Color32[][] splats = Array.ConvertAll(files, file => ReadSplat(file, side));
            var weights = new float[side, side, layers.Length];
            for (int z = 0, at = 0; z < side; z++)
            {
                for (int x = 0; x < side; x++, at++)
                {
                    float sum = 0;
                    for (int i = 0; i < layers.Length; i++) sum += weights[z, x, i] = splats[i / 4][at][i % 4];
                    for (int i = 0; i < layers.Length; i++) weights[z, x, i] /= Math.Max(sum, 1);
                }
            }
            if (data.alphamapResolution != side) data.alphamapResolution = side;
            data.terrainLayers = layers;
            data.SetAlphamaps(0, 0, weights);
        }

        // South row first. It reads the file itself: the texture importer would resize, compress and recolour it.
        static Color32[] ReadSplat(string file, int side)
        {
            var texture = new Texture2D(2, 2, TextureFormat.RGBA32, false, true);
            try
            {
                if (!texture.LoadImage(File.ReadAllBytes(file)) || texture.width != side || texture.height != side)
                    throw Damaged(file);
                return texture.GetPixels32();
            }
            finally
            {
                UnityEngine.Object.DestroyImmediate(texture);
            }
        }

        // By terrain. Until SetTrees, a prototype's index is that of its kind.
        static Dictionary<Vector2Int, List<TreeInstance>> ReadScatter(Settings settings, string folder)
        {
            var found = new Dictionary<Vector2Int, List<TreeInstance>>();
            Scatter scatter = settings.scatter;
            if (scatter == null || scatter.count == 0) return found;
            var file = new FileInfo(Path.Combine(folder, scatter.file));
            if (!file.Exists || file.Length != (long)InstanceBytes * scatter.count) throw Damaged(file.FullName);
            Tile last = settings.tiles[settings.tiles.Length - 1];
            byte[] bytes = File.ReadAllBytes(file.FullName);
            for (int at = 0; at < bytes.Length; at += InstanceBytes)
            {
                if (bytes[at + 23] >= scatter.kinds.Length) throw Damaged(file.FullName);
                Kind kind = scatter.kinds[bytes[at + 23]];
                double x = BitConverter.ToSingle(bytes, at) / (double)settings.size[0];
                double z = last.z + 1 - BitConverter.ToSingle(bytes, at + 4) / (double)settings.size[2];
                float y = (BitConverter.ToSingle(bytes, at + 8) - last.position[1]) / settings.size[1];
                var tile = new Vector2Int(Math.Min((int)x, last.x), Math.Min((int)z, last.z));
                int widths = BitConverter.ToUInt16(bytes, at + 12) + BitConverter.ToUInt16(bytes, at + 14);
                byte tone = (byte)(255 - bytes[at + 22] / 5);
                if (!found.ContainsKey(tile)) found[tile] = new List<TreeInstance>();
                found[tile].Add(new TreeInstance
                {
                    prototypeIndex = bytes[at + 23],
                    position = new Vector3((float)(x - tile.x), y, (float)(z - tile.y)),
                    widthScale = widths / 200f / kind.width_m,
                    heightScale = BitConverter.ToUInt16(bytes, at + 16) / 100f / kind.height_m,
                    rotation = (float)(BitConverter.ToUInt16(bytes, at + 18) * 2 * Math.PI / 65536),
                    color = new Color32(tone, tone, tone, 255),
                    lightmapColor = new Color32(255, 255, 255, 255),
                });
            }
            return found;
        }

        // A new prefab gets a plain shape. One that exists is the user's, and stays as it is.
        static GameObject FindOrMakePrefab(Kind kind, string assets)
        {
            string path = MakeFolder(assets, "Scatter") + "/" + kind.name;
            var found = AssetDatabase.LoadAssetAtPath<GameObject>(path + ".prefab");
            if (found != null) return found;

            var root = new GameObject(kind.name);
            var parts = new List<Renderer>();
            Action<PrimitiveType, float, float, float> add = (shape, widthM, middleM, scaleY) =>
            {
                GameObject part = GameObject.CreatePrimitive(shape);
                UnityEngine.Object.DestroyImmediate(part.GetComponent<Collider>());
                part.transform.SetParent(root.transform, false);
                part.transform.localPosition = new Vector3(0, middleM, 0);
                part.transform.localScale = new Vector3(widthM, scaleY, widthM);
                parts.Add(part.GetComponent<Renderer>());
            };
            float forkM = kind.stem * kind.height_m;
            add(PrimitiveType.Sphere, kind.width_m, (forkM + kind.height_m) / 2, kind.height_m - forkM);
            if (forkM > 0) add(PrimitiveType.Cube, 0.07f * kind.width_m, forkM / 2, forkM + 2);
            // A primitive's own material suits the project's render pipeline.
            var material = new Material(parts[0].sharedMaterial);
            material.color = new Color32((byte)kind.colour[0], (byte)kind.colour[1], (byte)kind.colour[2], 255);
            AssetDatabase.CreateAsset(material, path + ".mat");
            foreach (Renderer part in parts) part.sharedMaterial = material;
            // A terrain turns only those trees that have one.
            root.AddComponent<LODGroup>().SetLODs(new[] { new LOD(0.02f, parts.ToArray()) });
            GameObject prefab = PrefabUtility.SaveAsPrefabAsset(root, path + ".prefab");
            UnityEngine.Object.DestroyImmediate(root);
            return prefab;
        }

        // Replaces the trees whose prefabs are in Scatter. Any others are the user's.
        static void SetTrees(TerrainData data, string assets, GameObject[] prefabs, List<TreeInstance> ours)
        {
            var prototypes = new List<TreePrototype>(data.treePrototypes);
            List<bool> replaced = prototypes.ConvertAll(each =>
                AssetDatabase.GetAssetPath(each.prefab).StartsWith(assets + "/Scatter/", StringComparison.Ordinal));
            var trees = new List<TreeInstance>(data.treeInstances);
            trees.RemoveAll(tree => replaced[tree.prototypeIndex]);
            int[] indices = Array.ConvertAll(prefabs, prefab => prototypes.FindIndex(each => each.prefab == prefab));
            foreach (TreeInstance each in ours)
            {
                int kind = each.prototypeIndex;
                if (indices[kind] < 0)
                {
                    indices[kind] = prototypes.Count;
                    prototypes.Add(new TreePrototype { prefab = prefabs[kind] });
                }
                TreeInstance tree = each;
                tree.prototypeIndex = indices[kind];
                trees.Add(tree);
            }
            data.treePrototypes = prototypes.ToArray();
            // Snapped, so that they stand on sculpted and resampled ground.
            data.SetTreeInstances(trees.ToArray(), true);
        }

        static Terrain MakeTerrain(TerrainData data, string name, GameObject root)
        {
            GameObject made = Terrain.CreateTerrainGameObject(data);
            made.name = name;
            made.transform.SetParent(root.transform, false);
            Terrain terrain = made.GetComponent<Terrain>();
            terrain.drawInstanced = true;
            // Neighbours are not saved with a scene; this joins them again when it is loaded.
            terrain.allowAutoConnect = true;
            return terrain;
        }

        static void Join(Dictionary<Vector2Int, Terrain> terrains)
        {
            foreach (KeyValuePair<Vector2Int, Terrain> each in terrains)
            {
                Func<int, int, Terrain> beside = (east, north) =>
                {
                    Terrain found;
                    terrains.TryGetValue(new Vector2Int(each.Key.x + east, each.Key.y + north), out found);
                    return found;
                };
                each.Value.SetNeighbors(beside(-1, 0), beside(0, 1), beside(1, 0), beside(0, -1));
                each.Value.Flush();
            }
        }

        static void PlaceSpawn(Settings settings, GameObject root)
        {
            if (settings.spawn == null || settings.spawn.Length != 3) return;
            Transform spawn = root.transform.Find("Spawn");
            if (spawn == null)
            {
                spawn = new GameObject("Spawn").transform;
                spawn.SetParent(root.transform, false);
            }
            spawn.localPosition = ToVector(settings.spawn);
        }

        static Vector3 ToVector(float[] numbers)
        {
            return new Vector3(numbers[0], numbers[1], numbers[2]);
        }
    }
}
