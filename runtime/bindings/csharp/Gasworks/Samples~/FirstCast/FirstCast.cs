using Gasworks;
using UnityEngine;

namespace GasworksSamples
{
    /// <summary>A mage of the sample project throws a fireball at a dummy, and the console shows what it does.</summary>
    public sealed class FirstCast : MonoBehaviour, IProjectileHost
    {
        [SerializeField]
        [Tooltip("gasworks export sample-project --out Assets/game.bytes")]
        private TextAsset bundle;

        [SerializeField]
        [Tooltip("Lets the Gasworks editor attach to the game while it plays.")]
        private bool liveLink;

        private World world;
        private Actor dummy;
        private ProjectileHandle flying;

        void IProjectileHost.Launch(Hook hook, in ProjectileInfo projectile) => flying = projectile.Handle;

        Vec3? IProjectileHost.ProjectilePlace(Hook hook, ProjectileHandle projectile) => null;

        private void Start()
        {
            using Library library = Library.Load(bundle.bytes);
            world = new World(library, seed: 7) { Host = this };
            if (liveLink)
            {
                // Or else Unity pauses the game, and so the link, while the Gasworks editor has the focus.
                Application.runInBackground = true;
                world.OpenLink(Application.productName);
            }
            // With the names that `gasworks export --csharp` writes, these are Names.Template.MAGE and so on.
            Actor mage = world.Spawn(new TemplateId("Mage"));
            dummy = world.Spawn(new TemplateId("Dummy"));
            world.ListenTo(Topics.Attributes, dummy, new AttributeId("Health"));
            if (!world.TryActivate(mage, new AbilityId("Fireball"), dummy))
            {
                Debug.Log(Reason.LastText);
            }
        }

        private void Update()
        {
            world.Advance(Micros.FromSeconds(Time.deltaTime));
            // A game would fly it first, and report the hit from its physics.
            if (!flying.IsNone)
            {
                world.ProjectileHit(flying, dummy);
                flying = default;
            }
            foreach (WorldEvent change in world.TakeEvents())
            {
                Debug.Log($"The dummy has {change.Value} Health");
            }
        }

        private void OnDestroy() => world?.Dispose();
    }
}
