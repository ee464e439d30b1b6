-- Four migrations in the style of Prisma Migrate.
-- CreateEnum
CREATE TYPE "public"."Role" AS ENUM ('USER', 'EDITOR', 'ADMIN');

-- CreateTable
CREATE TABLE "public"."User" (
    "id" SERIAL NOT NULL,
    "email" TEXT NOT NULL,
    "name" VARCHAR(80),
    "role" "public"."Role" NOT NULL DEFAULT 'USER',
    "roles" "Role"[] DEFAULT ARRAY['USER']::"Role"[],
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "User_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "Post" (
    "id" TEXT NOT NULL,
    "price" DECIMAL(65,30) NOT NULL,
    "meta" JSONB,
    "score" DOUBLE PRECISION,
    "authorId" INTEGER NOT NULL,

    CONSTRAINT "Post_pkey" PRIMARY KEY ("id")
);
CREATE TABLE "_Likes" ("A" TEXT NOT NULL, "B" INTEGER NOT NULL);

CREATE UNIQUE INDEX "User_email_key" ON "public"."User"("email");
CREATE UNIQUE INDEX "_Likes_AB_unique" ON "_Likes"("A", "B");
CREATE INDEX "Post_authorId_score_idx" ON "Post"("authorId", "score" DESC);
ALTER TABLE "Post" ADD CONSTRAINT "Post_authorId_fkey" FOREIGN KEY ("authorId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
ALTER TABLE "_Likes" ADD CONSTRAINT "_Likes_A_fkey" FOREIGN KEY ("A") REFERENCES "Post"("id") ON DELETE CASCADE ON UPDATE CASCADE;

/*
  Warnings:

  - The values [EDITOR] on the enum `Role` will be removed. If they're still used, this will fail.
*/
ALTER TABLE "User" DROP COLUMN "roles";
BEGIN;
CREATE TYPE "Role_new" AS ENUM ('USER', 'ADMIN');
ALTER TABLE "User" ALTER COLUMN "role" DROP DEFAULT;
ALTER TABLE "User" ALTER COLUMN "role" TYPE "Role_new" USING ("role"::text::"Role_new");
ALTER TYPE "Role" RENAME TO "Role_old";
ALTER TYPE "Role_new" RENAME TO "Role";
DROP TYPE "Role_old";
ALTER TABLE "User" ALTER COLUMN "role" SET DEFAULT 'USER';
COMMIT;

ALTER TYPE "Role" ADD VALUE 'GUEST';
ALTER TABLE "Post" DROP CONSTRAINT "Post_authorId_fkey";
DROP INDEX "public"."User_email_key";
ALTER TABLE "User" DROP CONSTRAINT "User_pkey",
ADD COLUMN     "tenant" UUID NOT NULL,
ALTER COLUMN "id" DROP DEFAULT,
ALTER COLUMN "id" SET DATA TYPE BIGINT,
ALTER COLUMN "name" SET NOT NULL,
ADD CONSTRAINT "User_pkey" PRIMARY KEY ("id");
DROP SEQUENCE "User_id_seq";
ALTER TABLE "Post" DROP COLUMN "meta", ADD COLUMN     "meta" TEXT[], ALTER COLUMN "authorId" DROP NOT NULL;
CREATE UNIQUE INDEX "User_tenant_email_key" ON "User"("tenant", "email");
ALTER TABLE "Post" ADD CONSTRAINT "Post_authorId_fkey" FOREIGN KEY ("authorId") REFERENCES "User"("id") ON DELETE SET NULL;

ALTER TABLE "_Likes" ADD CONSTRAINT "_Likes_AB_pkey" PRIMARY KEY ("A", "B");
DROP INDEX "_Likes_AB_unique";
ALTER INDEX "User_tenant_email_key" RENAME TO "by_tenant";
ALTER TABLE "Post" RENAME CONSTRAINT "Post_authorId_fkey" TO "written_by";
