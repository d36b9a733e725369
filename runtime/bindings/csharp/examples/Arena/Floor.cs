using System;
using System.Collections.Generic;
using System.Linq;

namespace Gasworks.Arena
{
    /// <summary>The game's part: it keeps bodies, answers targeting, and works out when what flies, dashes or lunges will arrive.</summary>
    internal sealed class Floor : IPlaceHost, ITargetHost, IMotionHost, IProjectileHost, ISpawnHost, ITaskHost
    {
        private const double BodyRadius = 0.5;
        private const double WallGap = 0.001;

        // What the game will report. The key is the projectile, the task or the moving actor that it is of.
        private readonly List<(Micros At, object Key, Action<World> Report)> dues = new List<(Micros, object, Action<World>)>();

        /// <summary>In the order of their spawning.</summary>
        internal List<Body> Bodies { get; } = new List<Body>();

        /// <summary>A wall runs along the whole floor at this Y.</summary>
        internal double WallY { get; set; } = double.PositiveInfinity;

        internal Micros NextDue => dues.Count == 0 ? Micros.Forever : dues.Min(due => due.At);

        internal Body this[Actor actor] => Bodies.Find(body => body.Actor == actor);

        internal void ReportNext(World world)
        {
            Micros next = NextDue;
            int place = dues.FindIndex(due => due.At == next);
            Action<World> report = dues[place].Report;
            dues.RemoveAt(place);
            report(world);
        }

        internal void Forget(object key) => dues.RemoveAll(due => due.Key.Equals(key));

        public Placement? Place(Hook hook, Actor actor) =>
            this[actor] is Body body ? new Placement(body.At(hook.Now), body.Facing, new Vec3(0, 0, 1)) : (Placement?)null;

        public void Spawn(Hook hook, in SpawnInfo spawn) => Bodies.Add(new Body(spawn.Actor, spawn.Point ?? default));

        public void FindTargets(Hook hook, in TargetQuery query)
        {
            if (query.Shape == Shape.Owner || query.Shape == Shape.Actor)
            {
                return;
            }
            Vector2D from = this[query.Owner].At(hook.Now), to = AimedAt(hook, query.Aim) ?? from;
            Vector2D centre = query.Shape == Shape.Point ? to : from;
            var found = new List<Body>();
            foreach (Body other in Bodies.Where(body => hook.IsTargetable(body.Actor)))
            {
                Vector2D offset = other.At(hook.Now) - centre, seen = offset.SeenAlong(to - from);
                bool isOnLine = other.Actor != query.Owner && seen.X >= 0 && seen.X <= query.Range && Math.Abs(seen.Y) <= query.Radius;
                if (query.Shape == Shape.Line ? isOnLine : offset.Length <= query.Radius)
                {
                    found.Add(other);
                }
            }
            Actor[] nearestFirst = found.OrderBy(body => (body.At(hook.Now) - centre).Length).Select(body => body.Actor).ToArray();
            hook.Found(new Targets(nearestFirst, query.Shape == Shape.Point ? centre : (Vec3?)null));
        }

        public void Launch(Hook hook, in ProjectileInfo projectile)
        {
            ProjectileHandle handle = projectile.Handle;
            double reach = projectile.Radius + BodyRadius;
            foreach (Body other in Bodies)
            {
                Vector2D seen = (other.At(hook.Now) - projectile.Origin.Value).SeenAlong(projectile.Direction);
                if (other.Actor != projectile.Start && seen.X > 0 && Math.Abs(seen.Y) <= reach)
                {
                    double flight = seen.X - Math.Sqrt((reach * reach) - (seen.Y * seen.Y));
                    Plan(hook, flight / projectile.Speed, handle, world => world.ProjectileHit(handle, other.Actor));
                }
            }
            Plan(hook, projectile.StopsAfter / projectile.Speed, handle, world => world.EndProjectile(handle));
        }

        public Vec3? ProjectilePlace(Hook hook, ProjectileHandle projectile) => null;

        public void TurnTo(Hook hook, Actor actor, in Targets aim)
        {
            if (AimedAt(hook, aim) - this[actor].At(hook.Now) is Vector2D way && way.Length > 0)
            {
                this[actor].Facing = way;
            }
        }

        public void SetMotion(Hook hook, Actor actor, MotionInfo? motion)
        {
            Body body = this[actor];
            Teleport(hook, actor, body.At(hook.Now));
            body.Velocity = motion is MotionInfo given ? (Vector2D)given.Direction * given.Speed : default;
            Forget(actor);
            if (body.Velocity.Y > 0)
            {
                Plan(hook, (WallY - WallGap - body.From.Y) / body.Velocity.Y, actor, world => world.BlockMotion(actor));
            }
        }

        public void Teleport(Hook hook, Actor actor, Vec3 point) => (this[actor].From, this[actor].Since) = (point, hook.Now);

        public bool StartTask(Hook hook, TaskHandle task, string name)
        {
            if (name == Names.Task.LUNGE)
            {
                double seconds = hook.Input(Names.Input.LUNGE_SECONDS).Number;
                Plan(hook, seconds, task, world => world.FinishTask(task, Names.Exit.LUNGE_ARRIVED));
            }
            return name == Names.Task.LUNGE;
        }

        public void StopTask(Hook hook, TaskHandle task) => Forget(task);

        private void Plan(Hook hook, double seconds, object key, Action<World> report) =>
            dues.Add((hook.Now + Micros.FromSeconds(seconds), key, report));

        private Vector2D? AimedAt(Hook hook, in Targets aim) =>
            aim.Point is Vec3 point ? (Vector2D)point : aim.Count > 0 ? this[aim[0]].At(hook.Now) : (Vector2D?)null;
    }
}
