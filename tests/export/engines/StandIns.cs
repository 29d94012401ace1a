// Just enough of Unity for ThalwegImporter.cs to run. They record what they are given, and refuse what Unity's
// documentation says it refuses. They prove our logic, not Unity's.
using System;
using System.Collections.Generic;
using System.IO;
using System.IO.Compression;
using System.Linq;
using System.Runtime.Serialization;
using System.Runtime.Serialization.Json;
using System.Text;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace UnityEngine
{
    public class Object
    {
        public string name;
        public static void DestroyImmediate(Object gone)
        {
            GameObject.All.RemoveAll(each => each == gone || each.transform.parent?.gameObject == gone && gone != null);
        }
    }

    public struct Vector2 { public float x, y; public Vector2(float x, float y) { this.x = x; this.y = y; } }
    public struct Vector2Int { public int x, y; public Vector2Int(int x, int y) { this.x = x; this.y = y; } }
    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
    }

    public struct Color32
    {
        public byte r, g, b, a;
        public Color32(byte r, byte g, byte b, byte a) { this.r = r; this.g = g; this.b = b; this.a = a; }
        public byte this[int i] { get { return i == 0 ? r : i == 1 ? g : i == 2 ? b : a; } }
    }

    public enum TextureFormat { RGBA32 }

    public class Texture2D : Object
    {
        public int width, height;
        Color32[] pixels;
        public Texture2D(int width, int height, TextureFormat format, bool mipChain, bool linear = false) { }
        public void SetPixels32(Color32[] colours) { pixels = colours; }
        public Color32[] GetPixels32() { return pixels; }
        public void Apply() { }
    }

    public static class ImageConversion
    {
        // RGBA with Paeth's filter only. A texture holds its bottom row first.
        public static bool LoadImage(this Texture2D texture, byte[] png)
        {
            Func<int, int> number = at => png[at] << 24 | png[at + 1] << 16 | png[at + 2] << 8 | png[at + 3];
            if (png.Length < 33 || png[25] != 6) return false;
            int width = texture.width = number(16), height = texture.height = number(20);
            var packed = new MemoryStream();
            for (int at = 8; at < png.Length; at += number(at) + 12)
                if (Encoding.ASCII.GetString(png, at + 4, 4) == "IDAT") packed.Write(png, at + 8, number(at));
            packed.Position = 2;
            var rows = new BinaryReader(new DeflateStream(packed, CompressionMode.Decompress));
            var pixels = new Color32[width * height];
            var above = new byte[4 * width];
            for (int y = height - 1; y >= 0; y--)
            {
                if (rows.ReadByte() != 4) return false;
                byte[] row = rows.ReadBytes(4 * width);
                for (int i = 0; i < row.Length; i++)
                {
                    int a = i < 4 ? 0 : row[i - 4], b = above[i], c = i < 4 ? 0 : above[i - 4];
                    int fromA = Math.Abs(b - c), fromB = Math.Abs(a - c), fromC = Math.Abs(a + b - 2 * c);
                    row[i] += (byte)(fromA <= fromB && fromA <= fromC ? a : fromB <= fromC ? b : c);
                }
                for (int x = 0; x < width; x++)
                    pixels[y * width + x] = new Color32(row[4 * x], row[4 * x + 1], row[4 * x + 2], row[4 * x + 3]);
                above = row;
            }
            texture.SetPixels32(pixels);
            return true;
        }
    }

    public static class JsonUtility
    {
        // Public fields by name; those that the text lacks stay unset.
        public static T FromJson<T>(string json)
        {
            try
            {
                var reader = JsonReaderWriterFactory.CreateJsonReader(
                    Encoding.UTF8.GetBytes(json), System.Xml.XmlDictionaryReaderQuotas.Max);
                return (T)Read(typeof(T), System.Xml.Linq.XElement.Load(reader));
            }
            catch (System.Xml.XmlException fault) { throw new ArgumentException(fault.Message); }
        }

        static object Read(Type type, System.Xml.Linq.XElement value)
        {
            if (type.IsPrimitive || type == typeof(string))
                return Convert.ChangeType(value.Value, type, System.Globalization.CultureInfo.InvariantCulture);
            if (type.IsArray)
            {
                var items = value.Elements().Select(item => Read(type.GetElementType(), item)).ToArray();
                var array = Array.CreateInstance(type.GetElementType(), items.Length);
                Array.Copy(items, array, items.Length);
                return array;
            }
            if (!type.IsSerializable) throw new SerializationException(type.Name);
            object made = Activator.CreateInstance(type);
            foreach (var field in type.GetFields().Where(field => value.Element(field.Name) != null))
                field.SetValue(made, Read(field.FieldType, value.Element(field.Name)));
            return made;
        }
    }

    public class Transform
    {
        public GameObject gameObject;
        public Transform parent;
        public Vector3 localPosition, localScale;
        public void SetParent(Transform to, bool worldPositionStays) { parent = to; }
        public Transform Find(string name)
        {
            return GameObject.All.Select(each => each.transform)
                .FirstOrDefault(each => each.parent == this && each.gameObject.name == name);
        }
    }

    public class GameObject : Object
    {
        public static readonly List<GameObject> All = new List<GameObject>();
        public readonly Transform transform = new Transform();
        public Scene scene;
        public bool activeSelf = true;
        public object Component;
        public GameObject(string name) { this.name = name; transform.gameObject = this; All.Add(this); }
        public void SetActive(bool value) { activeSelf = value; }
        public T GetComponent<T>() where T : class { return Component as T; }
        public T AddComponent<T>() where T : new() { return (T)(Component = new T()); }
        public static GameObject CreatePrimitive(PrimitiveType type) { return new GameObject("") { Component = new Renderer() }; }
        public T[] GetComponentsInChildren<T>(bool includeInactive)
        {
            return All.Where(each => each == this || each.transform.parent == transform)
                .Where(each => includeInactive || each.activeSelf).Select(each => each.Component).OfType<T>().ToArray();
        }
    }

    public enum PrimitiveType { Sphere, Cube }
    public class Collider : Object { }
    public class Material : Object { public Color32 color; public Material(Material source) { } }
    public class Renderer : Object { public Material sharedMaterial; }
    public struct LOD { public LOD(float height, Renderer[] renderers) { } }
    public class LODGroup : Object { public void SetLODs(LOD[] levels) { } }
    public class TreePrototype { public GameObject prefab; }
    public struct TreeInstance
    {
        public Vector3 position;
        public float widthScale, heightScale, rotation;
        public Color32 color, lightmapColor;
        public int prototypeIndex;
    }

    public class TerrainLayer : Object { public Texture2D diffuseTexture; public Vector2 tileSize; }

    public class TerrainData : Object
    {
        public float[,] Heights = new float[33, 33];
        public float[,,] Weights;
        public Vector3 size = new Vector3(32, 1, 32);
        public int alphamapResolution = 512;
        public TerrainLayer[] terrainLayers = new TerrainLayer[0];
        public TreePrototype[] treePrototypes = new TreePrototype[0];
        public TreeInstance[] treeInstances = new TreeInstance[0];

        public void SetTreeInstances(TreeInstance[] trees, bool snapToHeightmap)
        {
            if (trees.Any(tree => tree.prototypeIndex >= treePrototypes.Length)) throw new ArgumentException("prototype");
            treeInstances = trees;
        }

        // The samples keep their spacing, so the size changes.
        public int heightmapResolution
        {
            get { return Heights.GetLength(0); }
            set
            {
                if (value < 33 || value > 4097 || (value - 1 & value - 2) != 0) throw new ArgumentException("resolution");
                float growth = (value - 1f) / (heightmapResolution - 1);
                size = new Vector3(size.x * growth, size.y, size.z * growth);
                Heights = new float[value, value];
            }
        }

        public void SetHeights(int x, int y, float[,] heights)
        {
            if (heights.Length != Heights.Length) throw new ArgumentException("heights");
            Heights = heights;
        }

        // With the precision that Unity stores.
        public float[,] GetHeights(int left, int bottom, int width, int height)
        {
            var stored = new float[height, width];
            for (int y = 0; y < height; y++)
                for (int x = 0; x < width; x++) stored[y, x] = (int)(Heights[y, x] * 32766) / 32766f;
            return stored;
        }

        public void SetAlphamaps(int x, int y, float[,,] map)
        {
            if (map.GetLength(0) != alphamapResolution || map.GetLength(2) != terrainLayers.Length)
                throw new ArgumentException("alphamaps");
            if (UnityEditor.AssetDatabase.GetAssetPath(this) == "") throw new InvalidOperationException("not an asset");
            Weights = map;
        }
    }

    public class Terrain : Object
    {
        public GameObject gameObject;
        public TerrainData terrainData;
        public bool drawInstanced, allowAutoConnect;
        public Terrain leftNeighbor, topNeighbor, rightNeighbor, bottomNeighbor;
        public Transform transform { get { return gameObject.transform; } }
        public void Flush() { }

        public void SetNeighbors(Terrain left, Terrain top, Terrain right, Terrain bottom)
        {
            leftNeighbor = left; topNeighbor = top; rightNeighbor = right; bottomNeighbor = bottom;
        }

        public static GameObject CreateTerrainGameObject(TerrainData data)
        {
            var made = new GameObject("Terrain");
            made.Component = new Terrain { gameObject = made, terrainData = data };
            return made;
        }
    }
}

namespace UnityEngine.SceneManagement
{
    public struct Scene
    {
        public bool isLoaded { get { return true; } }
        public GameObject[] GetRootGameObjects() { return GameObject.All.Where(each => each.transform.parent == null).ToArray(); }
    }

    public static class SceneManager
    {
        public static int sceneCount { get { return 1; } }
        public static Scene GetSceneAt(int index) { return new Scene(); }
    }
}

namespace UnityEditor
{
    public class MenuItem : Attribute { public MenuItem(string path) { } }
    public static class Selection { public static GameObject activeGameObject; }

    public static class EditorUtility
    {
        public static string Chosen, Shown;
        public static string OpenFilePanel(string title, string directory, string extension) { return Chosen; }
        public static bool DisplayDialog(string title, string message, string ok) { Shown = message; return true; }
        public static void DisplayProgressBar(string title, string info, float progress) { }
        public static void ClearProgressBar() { }
        public static void SetDirty(UnityEngine.Object target) { }
    }

    public static class PrefabUtility
    {
        public static GameObject SaveAsPrefabAsset(GameObject root, string path)
        {
            var prefab = new GameObject(root.name);
            GameObject.All.Remove(prefab);
            AssetDatabase.CreateAsset(prefab, path);
            return prefab;
        }
    }

    public static class AssetDatabase
    {
        public static readonly Dictionary<string, UnityEngine.Object> Assets = new Dictionary<string, UnityEngine.Object>();
        static readonly HashSet<string> Folders = new HashSet<string> { "Assets" };
        public static bool IsValidFolder(string path) { return Folders.Contains(path); }
        public static void SaveAssets() { }
        public static void Refresh() { Folders.RemoveWhere(path => !Directory.Exists(path)); }

        public static string CreateFolder(string parent, string name)
        {
            if (!IsValidFolder(parent) || name.IndexOfAny("/\\\"|.".ToCharArray()) >= 0 || !Folders.Add(parent + "/" + name))
                throw new ArgumentException(name);
            Directory.CreateDirectory(parent + "/" + name);
            return "guid";
        }

        public static void CreateAsset(UnityEngine.Object asset, string path)
        {
            if (!IsValidFolder(Path.GetDirectoryName(path))) throw new ArgumentException(path);
            Assets.Add(path, asset);
        }

        public static T LoadAssetAtPath<T>(string path) where T : UnityEngine.Object
        {
            return Assets.ContainsKey(path) ? Assets[path] as T : null;
        }

        public static string GetAssetPath(UnityEngine.Object asset)
        {
            return Assets.FirstOrDefault(each => each.Value == asset).Key ?? "";
        }
    }
}

namespace UnityEditor.SceneManagement
{
    public static class EditorSceneManager { public static bool MarkSceneDirty(Scene scene) { return true; } }
}
