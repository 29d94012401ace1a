// CheckUnity FOLDER: runs the importer on what engine_fixtures wrote, and compares the terrains with the truth.
using System;
using System.Globalization;
using System.IO;
using System.Linq;
using Thalweg;
using UnityEditor;
using UnityEngine;

static class CheckUnity
{
    const double NorthM = 800;
    const double StepM = 500.0 / 65535;

    static void Require(bool holds, string claim)
    {
        if (!holds) throw new Exception("It is not so that " + claim);
    }

    static Terrain[] Active(GameObject root) { return root.GetComponentsInChildren<Terrain>(false); }

    // The terrain whose corner is that many terrains from this one's.
    static Terrain Beside(GameObject root, Terrain terrain, int east, int north)
    {
        Vector3 at = terrain.transform.localPosition, size = terrain.terrainData.size;
        return Active(root).SingleOrDefault(other =>
            Math.Abs(other.transform.localPosition.x - at.x - east * size.x) < 0.01 &&
            Math.Abs(other.transform.localPosition.z - at.z - north * size.z) < 0.01);
    }

    static void Compare(GameObject root, string truth)
    {
        double worstM = 0, worstWeight = 0;
        Terrain[] terrains = Active(root);
        foreach (string line in File.ReadLines(truth))
        {
            double[] probe = line.Split(' ').Select(word => double.Parse(word, CultureInfo.InvariantCulture)).ToArray();
            int found = 0;
            foreach (Terrain terrain in terrains)
            {
                TerrainData data = terrain.terrainData;
                Vector3 at = terrain.transform.localPosition;
                double u = (probe[0] - at.x) / data.size.x, v = (NorthM - probe[1] - at.z) / data.size.z;
                if (Math.Min(u, v) < -1e-5 || Math.Max(u, v) > 1 + 1e-5) continue;
                found++;
                Func<double, int, int> nearest = (share, side) => (int)Math.Round(share * (side - 1));
                float height = data.Heights[nearest(v, data.heightmapResolution), nearest(u, data.heightmapResolution)];
                worstM = Math.Max(worstM, Math.Abs(at.y + height * data.size.y - probe[2]));
                Require(data.terrainLayers.Length == probe.Length - 3, "each terrain has every layer");
                double sum = 0;
                for (int layer = 0; layer < data.terrainLayers.Length; layer++)
                {
                    float weight = data.Weights[nearest(v, data.alphamapResolution), nearest(u, data.alphamapResolution), layer];
                    worstWeight = Math.Max(worstWeight, Math.Abs(255 * weight - probe[3 + layer]));
                    sum += weight;
                }
                Require(Math.Abs(sum - 1) < 1e-5, "weights sum to 1");
            }
            Require(found > 0, "a terrain lies under " + line);
        }
        foreach (Terrain terrain in terrains)
        {
            Require(terrain.leftNeighbor == Beside(root, terrain, -1, 0) && terrain.rightNeighbor == Beside(root, terrain, 1, 0) &&
                    terrain.topNeighbor == Beside(root, terrain, 0, 1) && terrain.bottomNeighbor == Beside(root, terrain, 0, -1),
                    "each terrain is joined to those beside it");
        }
        Console.WriteLine("Unity: {0} terrains, heights within {1:F2} of a step, weights within {2:F1} of 255.",
                          terrains.Length, worstM / StepM, worstWeight);
        Require(worstM <= StepM && worstWeight <= 6, "the terrains hold the ground");
    }

    static void Main(string[] arguments)
    {
        string first = Path.Combine(arguments[0], "unity"), smaller = first + "-smaller";
        Directory.SetCurrentDirectory(arguments[0]);
        EditorUtility.Chosen = first + "/import.json";
        ThalwegImporter.ChooseAndImport();
        GameObject root = Selection.activeGameObject;
        Require(root.name == "\"); Érd/../\\ | `x`", "the level's name stays text");
        Require(Active(root).Length == 6, "there are six terrains");
        Compare(root, first + ".txt");
        Vector3 spawn = root.transform.Find("Spawn").localPosition;
        Require(spawn.x == 540 && spawn.z == 640, "the spawn point is in the north");

        // The user's work, which a second import must keep.
        Terrain kept = Active(root)[0];
        var texture = new Texture2D(1, 1, TextureFormat.RGBA32, false);
        kept.terrainData.terrainLayers[1].diffuseTexture = texture;
        root.name = kept.gameObject.name = "Renamed";
        TerrainData wooded = Active(root).Select(each => each.terrainData).First(each => each.treeInstances.Length > 0);
        wooded.treePrototypes = wooded.treePrototypes.Append(new TreePrototype { prefab = new GameObject("Own") }).ToArray();
        wooded.treeInstances = wooded.treeInstances.Append(new TreeInstance { prototypeIndex = wooded.treePrototypes.Length - 1 }).ToArray();
        int objects = GameObject.All.Count, assets = AssetDatabase.Assets.Count;
        foreach (string export in new[] { first, smaller, first })
        {
            Require(ThalwegImporter.Import(export + "/import.json") == root, "the parent is found again");
            Require(GameObject.All.Count == objects && AssetDatabase.Assets.Count == assets, "nothing is duplicated");
            Require(kept.terrainData.terrainLayers[1].diffuseTexture == texture, "the user's texture is kept");
            Compare(root, export + ".txt");
        }

        var trees = Active(root).SelectMany(each => each.terrainData.treeInstances.Select(tree => new
        {
            tree,
            each.terrainData.treePrototypes[tree.prototypeIndex].prefab.name,
            x = each.transform.localPosition.x + tree.position.x * each.terrainData.size.x,
            z = each.transform.localPosition.z + tree.position.z * each.terrainData.size.z,
        })).ToDictionary(each => each.name);
        Require(trees.Count == 3 && trees.ContainsKey("Own") && trees.ContainsKey("angular_rock"), "each tree is there once");
        var oak = trees["oak"];
        Require(Math.Abs(oak.x - 900) + Math.Abs(oak.z - 700) < 1e-3 && oak.tree.heightScale == 0.5f, "the oak is in its place");

        // A mound of 20 m rides on ground that the next export raises by 256 steps.
        TerrainData data = kept.terrainData;
        float mound = data.Heights[1, 2] += 20 / data.size.y, beside = data.Heights[2, 1];
        EditorUtility.Chosen = smaller + "/import.json";
        ThalwegImporter.ChooseAndImport();
        Require(EditorUtility.Shown.Contains("cannot be kept") && data.Heights[1, 2] == mound, "another size is refused");
        string raw = first + "/heights/height_x0_z0.raw";
        byte[] bytes = File.ReadAllBytes(raw);
        File.WriteAllBytes(raw, bytes.Select((value, i) => (byte)(value + i % 2)).ToArray());
        ThalwegImporter.Import(first + "/import.json");
        Require(Math.Abs(data.Heights[1, 2] - mound - 256 / 65535.0) < 1 / 32766.0, "sculpting is carried over");
        Require(Math.Abs(data.Heights[2, 1] - beside - 256 / 65535.0) < 1e-7, "other ground is the export's");
        File.WriteAllBytes(raw, bytes);
        Directory.Delete(Directory.GetDirectories("Assets", "Generated", SearchOption.AllDirectories).Single(), true);
        AssetDatabase.Refresh();
        ThalwegImporter.Import(first + "/import.json");
        Require(data.Heights[1, 2] < mound - 0.03, "sculpting can be discarded");

        File.WriteAllText(smaller + "/heights/height_x0_z0.raw", "cut short");
        foreach (string file in new[] { "/import.json", "/IMPORT.md" })
        {
            EditorUtility.Chosen = smaller + file;
            ThalwegImporter.ChooseAndImport();
            Require(EditorUtility.Shown.Contains(file == "/IMPORT.md" ? file : "height_x0_z0.raw"), "the bad file is named");
        }
        Compare(root, first + ".txt");
    }
}
